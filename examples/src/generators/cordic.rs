//! A CORDIC that gives a sine and a cosine in every cycle. It works out its own angles and gain
//! at compile time.

use core::f64::consts::TAU;
use hls_runtime::hls;

const STEPS: i32 = 18;
/// Of the results.
const FRACTION_BITS: i32 = 30;
const FULL_TURN: f64 = (1u64 << 32) as f64;

/// The cosine and sine, with 30 fractional bits, of `angle / 2^32` of a full turn.
#[hls(ii = 1)]
pub fn cos_sin(angle: i32) -> (i32, i32) {
    let tangent = |step: i32| 0.5f64.powi(step);
    let gain: f64 = (0..STEPS).map(|step| tangent(step).hypot(1.0)).product();
    let radius = (f64::from(1 << FRACTION_BITS) / gain).round() as i32;

    // The steps reach only a quarter turn each way, so start from the nearer end of the x axis.
    let (mut x, mut y, mut rest) = match (angle >> 30) & 3 {
        0 | 3 => (radius, 0, angle),
        _ => (-radius, 0, angle ^ i32::MIN),
    };
    for step in 0..STEPS {
        let turn = (tangent(step).atan() / TAU * FULL_TURN).round() as i32;
        (x, y, rest) = if rest < 0 {
            (x + (y >> step), y - (x >> step), rest + turn)
        } else {
            (x - (y >> step), y + (x >> step), rest - turn)
        };
    }
    (x, y)
}

#[test]
fn the_hardware_is_within_the_last_step() {
    for angle in (i32::MIN..=i32::MAX).step_by(123_456_789) {
        let (cos, sin) = cos_sin_hw::simulate(angle).result;
        let exact = (f64::from(angle) / FULL_TURN * TAU).sin_cos();
        for (got, wanted) in [(sin, exact.0), (cos, exact.1)] {
            let error = f64::from(got) / f64::from(1 << FRACTION_BITS) - wanted;
            assert!(error.abs() < 1e-5, "off by {error} at {angle}");
        }
    }
}
