// RUN: gpuopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK: %x = smt.declare_fun "x" : !smt.bv<8>
// CHECK: %c-1_bv8 = smt.bv.constant #smt.bv<-1> : !smt.bv<8>
// CHECK: smt.bv.repeat 3 times %x : !smt.bv<8>
// CHECK: smt.int.constant -123456789012345678901234567890
// CHECK: smt.forall ["v"] weight 2 {
smt.solver () : () -> () {
  smt.set_logic "ALL"
  %x = smt.declare_fun "x" : !smt.bv<8>
  %k = smt.bv.constant #smt.bv<255> : !smt.bv<8>
  %and = smt.bv.and %x, %k : !smt.bv<8>
  %or = smt.bv.or %x, %k : !smt.bv<8>
  %xor = smt.bv.xor %x, %k : !smt.bv<8>
  %add = smt.bv.add %x, %k : !smt.bv<8>
  %mul = smt.bv.mul %x, %k : !smt.bv<8>
  %udiv = smt.bv.udiv %x, %k : !smt.bv<8>
  %sdiv = smt.bv.sdiv %x, %k : !smt.bv<8>
  %urem = smt.bv.urem %x, %k : !smt.bv<8>
  %srem = smt.bv.srem %x, %k : !smt.bv<8>
  %smod = smt.bv.smod %x, %k : !smt.bv<8>
  %shl = smt.bv.shl %x, %k : !smt.bv<8>
  %lshr = smt.bv.lshr %x, %k : !smt.bv<8>
  %ashr = smt.bv.ashr %x, %k : !smt.bv<8>
  %not = smt.bv.not %x : !smt.bv<8>
  %neg = smt.bv.neg %x : !smt.bv<8>
  %less = smt.bv.cmp ult %x, %k : !smt.bv<8>
  %both = smt.bv.concat %x, %k : !smt.bv<8>, !smt.bv<8>
  %some = smt.bv.extract %both from 4 : (!smt.bv<16>) -> !smt.bv<8>
  %many = smt.bv.repeat 3 times %x : !smt.bv<8>
  %n = smt.bv2int %x signed : !smt.bv<8>
  %low = smt.int2bv %n : !smt.bv<4>
  %big = smt.int.constant -123456789012345678901234567890
  %iadd = smt.int.add %n, %big
  %imul = smt.int.mul %n, %big
  %isub = smt.int.sub %n, %big
  %idiv = smt.int.div %n, %big
  %imod = smt.int.mod %n, %big
  %abs = smt.int.abs %n
  %le = smt.int.cmp le %n, %abs
  %all = smt.array.broadcast %x : !smt.array<[!smt.int -> !smt.bv<8>]>
  %put = smt.array.store %all[%n], %k : !smt.array<[!smt.int -> !smt.bv<8>]>
  %got = smt.array.select %put[%big] : !smt.array<[!smt.int -> !smt.bv<8>]>
  %f = smt.declare_fun : !smt.func<(!smt.int, !smt.bool) !smt.sort<"list"[!smt.int]>>
  %y = smt.apply_func %f(%n, %le) : !smt.func<(!smt.int, !smt.bool) !smt.sort<"list"[!smt.int]>>
  %yes = smt.constant true
  %eq = smt.eq %x, %got : !smt.bv<8>
  %ne = smt.distinct %n, %big, %abs : !smt.int
  %pick = smt.ite %eq, %n, %big : !smt.int
  %0 = smt.not %eq
  %1 = smt.and %0, %ne
  %2 = smt.or %1, %yes
  %3 = smt.xor %2, %le
  %4 = smt.implies %3, %less
  %5 = smt.forall ["v"] weight 2 {
  ^bb0(%v: !smt.bool):
    smt.yield %v : !smt.bool
  } patterns {
  ^bb0(%v: !smt.bool):
    smt.yield %v : !smt.bool
  }
  %6 = smt.exists no_pattern {
  ^bb0(%v: !smt.bool):
    smt.yield %v : !smt.bool
  }
  smt.push 1
  smt.assert %4
  smt.check sat {} unknown {} unsat {}
  smt.pop 1
  smt.reset
}

// -----
// expected-error @below {{bit-vector must have at least a width of one}}
func.func private @f(!smt.bv<0>)
