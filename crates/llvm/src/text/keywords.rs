//! The words of instructions and symbols.

use wavec_ir::{Access, Flags, FloatPredicate, IntPredicate, Linkage, Op, Ordering, Rmw, Symbol, Visibility};

use super::cursor::Cursor;
use crate::build::sync_scope;
use crate::{Result, lossy};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opcode {
    Binary(Op),
    Cast(Op),
    Compare(Op),
    FNeg,
    Freeze,
    Select,
    Phi,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue,
    InsertValue,
    Gep,
    Alloca,
    Load,
    Store,
    AtomicRmw,
    CmpXchg,
    Fence,
    TailCall,
    Call,
    Br,
    Switch,
    Ret,
    Unreachable,
    Unsupported,
}

#[inline]
pub fn opcode(word: &[u8]) -> Option<Opcode> {
    use Opcode::*;
    Some(match word {
        b"add" => Binary(Op::Add),
        b"sub" => Binary(Op::Sub),
        b"mul" => Binary(Op::Mul),
        b"udiv" => Binary(Op::UDiv),
        b"sdiv" => Binary(Op::SDiv),
        b"urem" => Binary(Op::URem),
        b"srem" => Binary(Op::SRem),
        b"and" => Binary(Op::And),
        b"or" => Binary(Op::Or),
        b"xor" => Binary(Op::Xor),
        b"shl" => Binary(Op::Shl),
        b"lshr" => Binary(Op::LShr),
        b"ashr" => Binary(Op::AShr),
        b"fadd" => Binary(Op::FAdd),
        b"fsub" => Binary(Op::FSub),
        b"fmul" => Binary(Op::FMul),
        b"fdiv" => Binary(Op::FDiv),
        b"frem" => Binary(Op::FRem),
        b"trunc" => Cast(Op::Trunc),
        b"zext" => Cast(Op::ZExt),
        b"sext" => Cast(Op::SExt),
        b"fptrunc" => Cast(Op::FpTrunc),
        b"fpext" => Cast(Op::FpExt),
        b"fptoui" => Cast(Op::FpToUi),
        b"fptosi" => Cast(Op::FpToSi),
        b"uitofp" => Cast(Op::UiToFp),
        b"sitofp" => Cast(Op::SiToFp),
        b"ptrtoint" => Cast(Op::PtrToInt),
        b"inttoptr" => Cast(Op::IntToPtr),
        b"bitcast" => Cast(Op::Bitcast),
        b"addrspacecast" => Cast(Op::AddrSpaceCast),
        b"icmp" => Compare(Op::ICmp),
        b"fcmp" => Compare(Op::FCmp),
        b"fneg" => FNeg,
        b"freeze" => Freeze,
        b"select" => Select,
        b"phi" => Phi,
        b"extractelement" => ExtractElement,
        b"insertelement" => InsertElement,
        b"shufflevector" => Shuffle,
        b"extractvalue" => ExtractValue,
        b"insertvalue" => InsertValue,
        b"getelementptr" => Gep,
        b"alloca" => Alloca,
        b"load" => Load,
        b"store" => Store,
        b"atomicrmw" => AtomicRmw,
        b"cmpxchg" => CmpXchg,
        b"fence" => Fence,
        b"tail" | b"musttail" | b"notail" => TailCall,
        b"call" => Call,
        b"br" => Br,
        b"switch" => Switch,
        b"ret" => Ret,
        b"unreachable" => Unreachable,
        b"va_arg" | b"invoke" | b"callbr" | b"indirectbr" | b"resume" | b"landingpad" | b"ptrtoaddr" => Unsupported,
        b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => Unsupported,
        _ => return None,
    })
}

pub fn rmw(word: &[u8]) -> Option<Rmw> {
    Some(match word {
        b"xchg" => Rmw::Xchg,
        b"add" => Rmw::Add,
        b"sub" => Rmw::Sub,
        b"and" => Rmw::And,
        b"nand" => Rmw::Nand,
        b"or" => Rmw::Or,
        b"xor" => Rmw::Xor,
        b"max" => Rmw::SMax,
        b"min" => Rmw::SMin,
        b"umax" => Rmw::UMax,
        b"umin" => Rmw::UMin,
        b"fadd" => Rmw::FAdd,
        b"fsub" => Rmw::FSub,
        b"fmax" => Rmw::FMax,
        b"fmin" => Rmw::FMin,
        b"fmaximum" => Rmw::FMaximum,
        b"fminimum" => Rmw::FMinimum,
        b"uinc_wrap" => Rmw::UIncWrap,
        b"udec_wrap" => Rmw::UDecWrap,
        b"usub_cond" => Rmw::USubCond,
        b"usub_sat" => Rmw::USubSat,
        _ => return None,
    })
}

impl Cursor<'_> {
    /// Wrap, exactness and fast-math flags.
    #[inline]
    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        loop {
            flags |= match self.peek() {
                b'n' if self.eat_word(b"nuw") => Flags::NUW,
                b'n' if self.eat_word(b"nsw") || self.eat_word(b"nusw") => Flags::NSW,
                b'n' if self.eat_word(b"nsz") => Flags::NSZ,
                b'n' if self.eat_word(b"nneg") => Flags::NNEG,
                b'n' if self.eat_word(b"nnan") => Flags::NNAN,
                b'n' if self.eat_word(b"ninf") => Flags::NINF,
                b'i' if self.eat_word(b"inbounds") => Flags::INBOUNDS | Flags::NSW,
                b'd' if self.eat_word(b"disjoint") => Flags::DISJOINT,
                b'e' if self.eat_word(b"exact") => Flags::EXACT,
                b'a' if self.eat_word(b"arcp") => Flags::ARCP,
                b'a' if self.eat_word(b"afn") => Flags::AFN,
                b'c' if self.eat_word(b"contract") => Flags::CONTRACT,
                b'r' if self.eat_word(b"reassoc") => Flags::REASSOC,
                b'f' if self.eat_word(b"fast") => Flags::FAST,
                b's' if self.eat_word(b"samesign") => Flags::NONE,
                _ => return flags,
            };
        }
    }

    pub fn predicate(&mut self, op: Op) -> Result<u32> {
        let names = if op == Op::ICmp { &IntPredicate::NAMES[..] } else { &FloatPredicate::NAMES[..] };
        let position = self.keyword(|word| names.iter().position(|name| name.as_bytes() == word));
        position.map(|position| position as u32).ok_or_else(|| self.expected("a predicate"))
    }

    pub fn ordering(&mut self) -> Result<Ordering> {
        let ordering = self.keyword(|word| match word {
            b"unordered" => Some(Ordering::Unordered),
            b"monotonic" => Some(Ordering::Monotonic),
            b"acquire" => Some(Ordering::Acquire),
            b"release" => Some(Ordering::Release),
            b"acq_rel" => Some(Ordering::AcquireRelease),
            b"seq_cst" => Some(Ordering::SeqCst),
            _ => None,
        });
        ordering.ok_or_else(|| self.expected("an atomic ordering"))
    }

    pub fn scope_and_ordering(&mut self, access: &mut Access) -> Result<()> {
        if self.eat_word(b"syncscope") {
            self.expect(b'(')?;
            sync_scope(self.string()?, access)?;
            self.expect(b')')?;
        }
        access.ordering = self.ordering()?;
        Ok(())
    }

    /// Reads linkage, visibility and the like, and returns whether they mark a declaration.
    pub fn symbol_prefix(&mut self, symbol: &mut Symbol) -> bool {
        let mut is_declaration = false;
        loop {
            let word = self.peek_word();
            match word {
                b"private" | b"internal" => symbol.linkage = Linkage::Internal,
                b"weak" | b"weak_odr" | b"common" => symbol.linkage = Linkage::Weak,
                b"linkonce" | b"linkonce_odr" | b"available_externally" => symbol.linkage = Linkage::LinkOnce,
                b"extern_weak" => (symbol.linkage, is_declaration) = (Linkage::Weak, true),
                b"external" => is_declaration = true,
                b"hidden" => symbol.visibility = Visibility::Hidden,
                b"protected" => symbol.visibility = Visibility::Protected,
                b"appending" | b"default" | b"dso_local" | b"dso_preemptable" | b"dllimport" | b"dllexport" => {}
                b"unnamed_addr" | b"local_unnamed_addr" => {}
                _ => return is_declaration,
            }
            self.advance(word.len());
        }
    }

    /// Reads an optional calling convention, and returns whether it is a kernel's.
    #[inline]
    pub fn convention(&mut self) -> Result<bool> {
        if !matches!(self.peek(), b'a' | b'c' | b'f' | b's') {
            return Ok(false);
        }
        let word = self.peek_word();
        let is_kernel = match word {
            b"amdgpu_kernel" | b"spir_kernel" => true,
            b"ccc" | b"fastcc" | b"coldcc" | b"spir_func" => false,
            _ if word.starts_with(b"amdgpu_") || word.starts_with(b"cc") || word.ends_with(b"cc") => {
                refuse!("the calling convention `{}` is not supported", lossy(word))
            }
            _ => return Ok(false),
        };
        self.advance(word.len());
        Ok(is_kernel)
    }
}
