//! The constants of `f32`.

pub const MIN: f32 = f32::MIN;
pub const MAX: f32 = f32::MAX;
pub const MIN_POSITIVE: f32 = f32::MIN_POSITIVE;
pub const EPSILON: f32 = f32::EPSILON;
pub const INFINITY: f32 = f32::INFINITY;
pub const NEG_INFINITY: f32 = f32::NEG_INFINITY;
pub const NAN: f32 = f32::NAN;
pub const RADIX: u32 = f32::RADIX;
pub const DIGITS: u32 = f32::DIGITS;
pub const MANTISSA_DIGITS: u32 = f32::MANTISSA_DIGITS;
pub const MIN_EXP: i32 = f32::MIN_EXP;
pub const MAX_EXP: i32 = f32::MAX_EXP;
pub const MIN_10_EXP: i32 = f32::MIN_10_EXP;
pub const MAX_10_EXP: i32 = f32::MAX_10_EXP;

pub mod consts {
    pub const PI: f32 = crate::f64::consts::PI as f32;
    pub const TAU: f32 = crate::f64::consts::TAU as f32;
    pub const E: f32 = crate::f64::consts::E as f32;
    pub const FRAC_PI_2: f32 = crate::f64::consts::FRAC_PI_2 as f32;
    pub const FRAC_PI_3: f32 = crate::f64::consts::FRAC_PI_3 as f32;
    pub const FRAC_PI_4: f32 = crate::f64::consts::FRAC_PI_4 as f32;
    pub const FRAC_PI_6: f32 = crate::f64::consts::FRAC_PI_6 as f32;
    pub const FRAC_PI_8: f32 = crate::f64::consts::FRAC_PI_8 as f32;
    pub const FRAC_1_PI: f32 = crate::f64::consts::FRAC_1_PI as f32;
    pub const FRAC_2_PI: f32 = crate::f64::consts::FRAC_2_PI as f32;
    pub const FRAC_2_SQRT_PI: f32 = crate::f64::consts::FRAC_2_SQRT_PI as f32;
    pub const SQRT_2: f32 = crate::f64::consts::SQRT_2 as f32;
    pub const FRAC_1_SQRT_2: f32 = crate::f64::consts::FRAC_1_SQRT_2 as f32;
    pub const LN_2: f32 = crate::f64::consts::LN_2 as f32;
    pub const LN_10: f32 = crate::f64::consts::LN_10 as f32;
    pub const LOG2_E: f32 = crate::f64::consts::LOG2_E as f32;
    pub const LOG10_E: f32 = crate::f64::consts::LOG10_E as f32;
    pub const LOG2_10: f32 = crate::f64::consts::LOG2_10 as f32;
    pub const LOG10_2: f32 = crate::f64::consts::LOG10_2 as f32;
    pub const GOLDEN_RATIO: f32 = crate::f64::consts::GOLDEN_RATIO as f32;
    pub const EULER_GAMMA: f32 = crate::f64::consts::EULER_GAMMA as f32;
}
