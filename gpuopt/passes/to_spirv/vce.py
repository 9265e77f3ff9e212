"""Works out the least version, capabilities and extensions that a SPIR-V module needs."""

from __future__ import annotations

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.environment import Environment, is_extension, is_version, op_needs, signature_needs
from gpuopt.dialects.spirv.features import CAPABILITY_NEEDS, with_implied
from gpuopt.ir import CompileError, Op


def spirv_update_vce(root: Op) -> None:
    """Record the least version, capabilities and extensions that a spirv.module needs of its target.

    spirv.module Logical GLSL450 { ... i64 ... }
    =>
    spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Int64, Shader, Matrix], []> { ... }
    """
    assert isinstance(root, spirv.Module)
    target = spirv.given_target(root)
    if target is None:
        raise root.plain_error(f"missing '{spirv.TARGET_ENV}' attribute")
    root.vce_triple = needs_of(root, Environment(target))


def needs_of(root: spirv.Module, env: Environment) -> spirv.VCE:
    """It is an error if `env` lacks any."""
    chosen: dict[str, str] = {}
    for op in root.walk_post():
        for need in op_needs(op) + (signature_needs(op) if isinstance(op, spirv.Func) else []):
            if need not in chosen and need[0] != "<":
                chosen[need] = _choose(op, need, env, f"'{op.name}'")
    found = list(dict.fromkeys(chosen.values()))
    capabilities = with_implied(tuple([each for each in found if not is_version(each) and not is_extension(each)]))
    for each in capabilities:
        if is_version(need := CAPABILITY_NEEDS.get(each, "")):
            found.append(_choose(root, need, env, f"Capability '{each}'"))
    version = max(["v1.0", *filter(is_version, found)])
    return spirv.VCE(version, capabilities, tuple(filter(is_extension, found)))


def _choose(op: Op, need: str, env: Environment, subject: str) -> str:
    if choice := env.choice(need):
        return choice
    if is_version(need):
        wanted = f"min version {need} but target environment allows up to {env.version}"
    else:
        noun = "extension" if is_extension(need) else "capability"
        wanted = f"at least one {noun} in [{need.replace('|', ', ')}] but none allowed in target environment"
    raise CompileError(f"{subject} requires {wanted}", op.loc)
