"""The attributes that hold compiled kernels."""

from __future__ import annotations

from gpuopt.dialects.gpu.attributes.common import is_target, parse_named, reader_of
from gpuopt.ir import ArrayAttr, Attribute, DialectAttr, DictAttr, Parser, Type, quote
from gpuopt.ir.strings import to_bytes

FORMATS = "offload", "assembly", "bin", "fatbin"


class KernelMetadata(DialectAttr, name="gpu.kernel_metadata"):
    name: str
    function_type: Type
    arg_attrs: ArrayAttr | None = None
    metadata: DictAttr | None = None

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        start = p.pos
        p.expect("<")
        name = p.string()
        p.expect(",")
        type = p.type()
        readers = {"arg_attrs": reader_of(p, ArrayAttr), "metadata": reader_of(p, DictAttr)}
        found = cls(name, type, **parse_named(p, readers) if p.accept(",") else {})
        p.expect(">")
        if not name:
            raise p.error("the kernel name can't be empty", start)
        if found.arg_attrs and not all(isinstance(each, DictAttr) for each in found.arg_attrs.items):
            raise p.error("all attributes in the array must be a dictionary attribute", start)
        return found

    def body(self) -> str:
        named = ("arg_attrs", self.arg_attrs), ("metadata", self.metadata)
        rest = "".join([f", {key} = {attr.text}" for key, attr in named if attr])
        return f"<{quote(self.name)}, {self.function_type.text}{rest}>"


class KernelTable(DialectAttr, name="gpu.kernel_table"):
    kernels: tuple[KernelMetadata, ...] = ()  # sorted by name

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        start = p.pos
        p.expect("<")
        kernels = p.delimited("[", reader_of(p, KernelMetadata), "]") if p.token == "[" else []
        p.expect(">")
        if len({kernel.name for kernel in kernels}) < len(kernels):
            raise p.error("expected all kernels to be uniquely named", start)
        return cls(tuple(sorted(kernels, key=lambda kernel: to_bytes(kernel.name))))

    def body(self) -> str:
        return f"<[{', '.join([kernel.text for kernel in self.kernels])}]>" if self.kernels else "<>"


class Object(DialectAttr, name="gpu.object"):
    """A module compiled for one target. `format` is one of `FORMATS`."""

    target: Attribute
    format: str
    object: str
    properties: DictAttr | None = None
    kernels: KernelTable | None = None

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        start = p.pos
        p.expect("<")
        target = p.attribute()
        p.expect(",")
        extras = {}
        for key, kind in ("properties", DictAttr), ("kernels", KernelTable):
            if p.accept(key):
                p.expect("=")
                extras[key] = reader_of(p, kind)()
                p.expect(",")
        format = "fatbin"
        if p.at_keyword():
            if p.token not in FORMATS:
                raise p.error("expected keyword for GPU object format")
            format = p.advance()
            p.expect("=")
        data = p.string()
        p.expect(">")
        if not is_target(target):
            raise p.error("the target attribute must implement or promise the `gpu::TargetAttrInterface`", start)
        return cls(target, format, data, **extras)

    def body(self) -> str:
        properties = f"properties = {self.properties.text}, " if self.properties else ""
        kernels = f"kernels = {self.kernels.body()}, " if self.kernels else ""
        format = "" if self.format == "fatbin" else f"{self.format} = "
        return f"<{self.target.text}, {properties}{kernels}{format}{quote(self.object)}>"
