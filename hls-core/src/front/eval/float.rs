//! Floats, which exist only at compile time. Functions come from `libm`, so that they give the
//! same bits on every host.

use super::{Cause, Diagnostic, Evaluator, Res, Stop, Ty, Val, Wire};
use crate::front::tree::{BinOp, TyKind};
use crate::ir::{mask, signed};

const F32_FRACTION: u64 = (1 << 23) - 1;
/// How many more bits the fraction of an `f64` has.
const F32_GAP: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// `value`, as a float of so many bits holds it. Hosts disagree on the bits of a NaN.
pub fn rounded(value: f64, bits: u32) -> Val {
    Val::float(match bits {
        _ if value.is_nan() => f64::from_bits(0x7ff8 << 48),
        32 => f64::from(value as f32),
        _ => value,
    })
}

/// The `f32` with these bits. A cast might change those of a NaN.
fn f32_value(bits: u32) -> Val {
    let (value, bits) = (f32::from_bits(bits), u64::from(bits));
    match value.is_nan() {
        true => Val::Float(bits >> 31 << 63 | 0x7ff << 52 | (bits & F32_FRACTION) << F32_GAP),
        false => Val::float(value.into()),
    }
}

/// The inverse of [`f32_value`].
fn f32_bits(value: f64) -> u32 {
    let bits = value.to_bits();
    match value.is_nan() {
        true => (bits >> 63 << 31 | 0xff << 23 | (bits >> F32_GAP) & F32_FRACTION) as u32,
        false => (value as f32).to_bits(),
    }
}

fn function(name: &str, arguments: &[f64]) -> Option<f64> {
    macro_rules! call {
        ($args:tt: $($function:ident)*) => {
            match name {
                $(stringify!($function) => Some(libm::$function $args),)*
                _ => None,
            }
        };
    }
    match *arguments {
        [x] => call!((x):
            acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 expm1 fabs floor log
            log10 log1p log2 rint round roundeven sin sinh sqrt tan tanh trunc),
        [x, y] => call!((x, y): atan2 copysign fmax fmin fmod hypot pow),
        _ => None,
    }
}

/// The same by this host's own library, if the function is one that libraries round differently.
fn host_function(name: &str, arguments: &[f64], bits: u32) -> Option<f64> {
    macro_rules! call {
        ($float:ty) => {{
            let (x, y) = (arguments[0] as $float, *arguments.last()? as $float);
            call!(x: acos acosh asin asinh atan atanh cbrt cos cosh exp exp2 log10 log2 sin sinh
                tan tanh; "expm1" => x.exp_m1(), "log" => x.ln(), "log1p" => x.ln_1p(),
                "atan2" => x.atan2(y), "hypot" => x.hypot(y), "pow" => x.powf(y))
        }};
        ($x:ident: $($method:ident)*; $($other:literal => $value:expr),*) => {
            match name {
                $(stringify!($method) => Some(f64::from($x.$method())),)*
                $($other => Some(f64::from($value)),)*
                _ => None,
            }
        };
    }
    let result = if bits == 32 { call!(f32) } else { call!(f64) };
    result.filter(|result| !result.is_nan())
}

/// Whose functions of floats are used.
pub enum Library {
    /// `libm`'s, with the error to give if it matters that the host's once rounded otherwise.
    Portable(Option<Diagnostic>),
    Host,
}

impl Evaluator<'_> {
    pub(super) fn library_function(
        &mut self,
        name: &str,
        arguments: &[f64],
        bits: u32,
    ) -> Option<Val> {
        let result = function(name, arguments)?;
        if matches!(name, "fabs" | "copysign") {
            // These change only the sign, even of a NaN.
            return Some(Val::float(result));
        }
        let ours = rounded(result, bits);
        let host = host_function(name, arguments, bits).map(|it| rounded(it, bits));
        match (&self.library, host.filter(|host| *host != ours)) {
            (Library::Host, Some(host)) => return Some(host),
            (Library::Portable(None), Some(_)) => {
                let mut error = Diagnostic::new(
                    self.build.pos,
                    format!(
                        "the hardware depends on the last bit of a float function such as this `{name}`, which differs from one host to another"
                    ),
                    "compute in `f64`, and `round` the scaled value before the cast to an integer",
                );
                error.calls = self.calls();
                self.library = Library::Portable(Some(error));
            }
            _ => {}
        }
        Some(ours)
    }

    pub(super) fn run_time_float(&self) -> Stop {
        self.stop(
            Cause::NotKnown,
            "this float depends on a run-time value, and floats exist only at compile time",
            "use fixed point: scale to an integer at compile time, or use a type of the `fixed` \
             crate such as `I16F16`",
        )
    }

    pub(super) fn float(&self, value: &Val) -> Res<f64> {
        match value {
            Val::Float(bits) => Ok(f64::from_bits(*bits)),
            _ => Err(self.run_time_float()),
        }
    }

    pub(super) fn float_binary(&self, op: BinOp, a: &Val, b: &Val, bits: u32) -> Res<Val> {
        let (a, b) = (self.float(a)?, self.float(b)?);

        // An `f64` has over twice the digits of an `f32`, so rounding twice does no harm here.
        Ok(match op {
            BinOp::Add => rounded(a + b, bits),
            BinOp::Sub => rounded(a - b, bits),
            BinOp::Mul => rounded(a * b, bits),
            BinOp::Div => rounded(a / b, bits),
            BinOp::Rem => rounded(libm::fmod(a, b), bits),
            BinOp::Eq => Val::bool(a == b),
            BinOp::Ne => Val::bool(a != b),
            BinOp::Lt => Val::bool(a < b),
            BinOp::Le => Val::bool(a <= b),
            BinOp::Gt => Val::bool(a > b),
            BinOp::Ge => Val::bool(a >= b),
            _ => return Err(self.invalid("uses a float's bits")),
        })
    }

    /// A cast from a float, to a float, or both.
    pub(super) fn float_cast(&self, value: &Val, from: &Ty, to: &Ty) -> Res<Val> {
        match (from.kind(), to.kind()) {
            (TyKind::Float(_), TyKind::Float(bits)) => Ok(rounded(self.float(value)?, *bits)),
            (_, TyKind::Float(bits)) => {
                let (width, is_signed) = self.scalar(from)?;
                let known = self.bits(value, width)?.known();
                let n = known.ok_or_else(|| self.run_time_float())?;
                Ok(Val::float(match (is_signed, bits) {
                    (true, 32) => (signed(n, width) as f32).into(),
                    (true, _) => signed(n, width) as f64,
                    (false, 32) => (n as f32).into(),
                    (false, _) => n as f64,
                }))
            }
            _ => {
                let (x, (width, is_signed)) = (self.float(value)?, self.scalar(to)?);
                let most = (mask(width) >> 1) as i128;
                let n = match is_signed {
                    true => (x as i128).clamp(!most, most) as u128,
                    false => (x as u128).min(mask(width)),
                };
                Ok(Val::Bits(Wire::new(n, width)))
            }
        }
    }

    /// The same bits as another scalar type.
    pub(super) fn transmute(&self, value: &Val, from: &Ty, to: &Ty) -> Res<Val> {
        Ok(match (from.kind(), to.kind(), value) {
            _ if from == to => value.clone(),
            (TyKind::Float(32), ..) => {
                Val::Bits(Wire::Const(f32_bits(self.float(value)?).into(), 32))
            }
            (TyKind::Float(_), ..) => {
                Val::Bits(Wire::Const(self.float(value)?.to_bits().into(), 64))
            }
            (_, TyKind::Float(32), Val::Bits(Wire::Const(bits, _))) => f32_value(*bits as u32),
            (_, TyKind::Float(_), Val::Bits(Wire::Const(bits, _))) => Val::Float(*bits as u64),
            (_, TyKind::Float(_), _) => return Err(self.run_time_float()),
            _ => value.clone(),
        })
    }
}
