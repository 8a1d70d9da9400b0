//! A split-radix FFT on 16-bit samples. Its recursion and trigonometry run at compile time.

use core::f64::consts::{FRAC_1_SQRT_2, TAU};
use core::ops::{Add, Sub};
use hls_runtime::hls;

/// Arithmetic wraps, so an `N`-point transform needs samples below `16384 / N` in size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex {
    pub re: i16,
    pub im: i16,
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            re: self.re.wrapping_add(other.re),
            im: self.im.wrapping_add(other.im),
        }
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            re: self.re.wrapping_sub(other.re),
            im: self.im.wrapping_sub(other.im),
        }
    }
}

/// `x * factor`, with the factor rounded to 14 fractional bits.
fn scale(x: i16, factor: f64) -> i16 {
    ((i32::from(x) * (factor * 16384.0).round() as i32) >> 14) as i16
}

impl Complex {
    fn scaled(self, factor: f64) -> Self {
        Self {
            re: scale(self.re, factor),
            im: scale(self.im, factor),
        }
    }

    /// Times `-i`. The negation costs nothing: the next addition absorbs it.
    fn quarter_turned(self) -> Self {
        Self {
            re: self.im,
            im: self.re.wrapping_neg(),
        }
    }

    /// Turned clockwise by `k / n` of a full turn.
    fn turned(self, k: usize, n: usize) -> Self {
        if 4 * k >= n {
            self.turned(k - n / 4, n).quarter_turned()
        } else if 8 * k == n {
            // Cosine and sine are equal here, so adding first saves two products.
            (self + self.quarter_turned()).scaled(FRAC_1_SQRT_2)
        } else {
            let (sin, cos) = (TAU * k as f64 / n as f64).sin_cos();
            self.scaled(cos) + self.scaled(sin).quarter_turned()
        }
    }
}

/// Transforms every `stride`th sample into `bins`, whose length is a power of two.
fn split_radix(samples: &[Complex], stride: usize, bins: &mut [Complex]) {
    let n = bins.len();
    match bins {
        [only] => *only = samples[0],
        [low, high] => (*low, *high) = (samples[0] + samples[stride], samples[0] - samples[stride]),
        _ => {
            let quarter = n / 4;
            split_radix(samples, 2 * stride, &mut bins[..2 * quarter]);
            split_radix(
                &samples[stride..],
                4 * stride,
                &mut bins[2 * quarter..3 * quarter],
            );
            split_radix(&samples[3 * stride..], 4 * stride, &mut bins[3 * quarter..]);
            for k in 0..quarter {
                let a = bins[k + 2 * quarter].turned(k, n);
                let b = bins[k + 3 * quarter].turned(3 * k, n);
                for (at, odd) in [(k, a + b), (k + quarter, (a - b).quarter_turned())] {
                    (bins[at], bins[at + 2 * quarter]) = (bins[at] + odd, bins[at] - odd);
                }
            }
        }
    }
}

/// The discrete Fourier transform of `N` samples, where `N` is a power of two.
pub fn transform<const N: usize>(samples: [Complex; N]) -> [Complex; N] {
    let mut bins = samples;
    split_radix(&samples, 1, &mut bins);
    bins
}

/// Takes 16 samples and gives 16 bins in every cycle.
#[hls(ii = 1)]
pub fn fft16(samples: [Complex; 16]) -> [Complex; 16] {
    transform(samples)
}

#[hls(comb)]
pub fn fft32(samples: [Complex; 32]) -> [Complex; 32] {
    transform(samples)
}

#[hls(comb)]
pub fn fft64(samples: [Complex; 64]) -> [Complex; 64] {
    transform(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const N: usize>(fft: impl Fn([Complex; N]) -> [Complex; N]) {
        let sample = |n: usize| ((n * n * 37 + n * 11) % 499) as i16 - 249;
        let samples = core::array::from_fn(|n| Complex {
            re: sample(2 * n),
            im: sample(2 * n + 1),
        });
        for (k, bin) in fft(samples).iter().enumerate() {
            let (mut re, mut im) = (f64::from(bin.re), f64::from(bin.im));
            for (n, x) in samples.iter().enumerate() {
                let (sin, cos) = (TAU * (n * k) as f64 / N as f64).sin_cos();
                re -= f64::from(x.re) * cos + f64::from(x.im) * sin;
                im -= f64::from(x.im) * cos - f64::from(x.re) * sin;
            }
            assert!(
                re.hypot(im) < N as f64 / 2.0,
                "bin {k} of {N} is off by {re}, {im}"
            );
        }
    }

    #[test]
    fn the_hardware_computes_the_definition() {
        check(|samples| fft16_hw::simulate(samples).result);
        check(|samples| fft32_hw::simulate(samples).result);
        check(|samples| fft64_hw::simulate(samples).result);
    }

    #[test]
    fn the_report_counts_what_is_left() {
        assert!(fft16_hw::REPORT.contains("after staging: 24 multiplications, 144 additions"));
    }
}
