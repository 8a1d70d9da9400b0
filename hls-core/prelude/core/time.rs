//! `Duration`.

use crate::iter::Sum;
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

const BILLION: u32 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    seconds: u64,
    nanoseconds: u32,
}

fn from_parts(count: u64, per_second: u32) -> Duration {
    Duration {
        seconds: count / per_second as u64,
        nanoseconds: (count % per_second as u64) as u32 * (BILLION / per_second),
    }
}

impl Duration {
    pub const ZERO: Self = Self::from_secs(0);
    pub const MAX: Self = Duration {
        seconds: u64::MAX,
        nanoseconds: BILLION - 1,
    };

    fn __carried(seconds: u64, nanoseconds: u64) -> Option<Self> {
        let extra = from_parts(nanoseconds, BILLION);
        Some(Duration {
            seconds: seconds.checked_add(extra.seconds)?,
            ..extra
        })
    }
    fn __count(&self, per_second: u32) -> u128 {
        self.seconds as u128 * per_second as u128
            + (self.nanoseconds / (BILLION / per_second)) as u128
    }

    pub fn new(seconds: u64, nanoseconds: u32) -> Self {
        Self::__carried(seconds, nanoseconds as u64).expect("overflow in Duration::new")
    }
    pub fn from_secs(seconds: u64) -> Self {
        Duration {
            seconds,
            nanoseconds: 0,
        }
    }
    pub fn from_millis(count: u64) -> Self {
        from_parts(count, 1_000)
    }
    pub fn from_micros(count: u64) -> Self {
        from_parts(count, 1_000_000)
    }
    pub fn from_nanos(count: u64) -> Self {
        from_parts(count, BILLION)
    }
    pub fn is_zero(&self) -> bool {
        (self.seconds == 0) & (self.nanoseconds == 0)
    }
    pub fn as_secs(&self) -> u64 {
        self.seconds
    }
    pub fn as_millis(&self) -> u128 {
        self.__count(1_000)
    }
    pub fn as_micros(&self) -> u128 {
        self.__count(1_000_000)
    }
    pub fn as_nanos(&self) -> u128 {
        self.__count(BILLION)
    }
    pub fn as_secs_f64(&self) -> f64 {
        self.seconds as f64 + self.nanoseconds as f64 / BILLION as f64
    }
    pub fn as_secs_f32(&self) -> f32 {
        self.seconds as f32 + self.nanoseconds as f32 / BILLION as f32
    }
    pub fn subsec_millis(&self) -> u32 {
        self.nanoseconds / 1_000_000
    }
    pub fn subsec_micros(&self) -> u32 {
        self.nanoseconds / 1_000
    }
    pub fn subsec_nanos(&self) -> u32 {
        self.nanoseconds
    }
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let sum = self.nanoseconds + other.nanoseconds;
        let carry = sum >= BILLION;
        Some(Duration {
            seconds: self
                .seconds
                .checked_add(other.seconds)?
                .checked_add(carry as u64)?,
            nanoseconds: if carry { sum - BILLION } else { sum },
        })
    }
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        let (rest, borrow) = self.nanoseconds.overflowing_sub(other.nanoseconds);
        Some(Duration {
            seconds: self
                .seconds
                .checked_sub(other.seconds)?
                .checked_sub(borrow as u64)?,
            nanoseconds: if borrow {
                rest.wrapping_add(BILLION)
            } else {
                rest
            },
        })
    }
    pub fn checked_mul(self, factor: u32) -> Option<Self> {
        Self::__carried(
            self.seconds.checked_mul(factor as u64)?,
            self.nanoseconds as u64 * factor as u64,
        )
    }
    pub fn checked_div(self, divisor: u32) -> Option<Self> {
        let seconds = self.seconds.checked_div(divisor as u64)?;
        let rest = self.seconds % divisor as u64 * BILLION as u64 + self.nanoseconds as u64;
        Some(Duration {
            seconds,
            nanoseconds: (rest / divisor as u64) as u32,
        })
    }
    pub fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(Self::MAX)
    }
    pub fn saturating_sub(self, other: Self) -> Self {
        self.checked_sub(other).unwrap_or(Self::ZERO)
    }
    pub fn saturating_mul(self, factor: u32) -> Self {
        self.checked_mul(factor).unwrap_or(Self::MAX)
    }
    pub fn abs_diff(self, other: Self) -> Self {
        self.max(other).saturating_sub(self.min(other))
    }
}

impl Mul<Duration> for u32 {
    type Output = Duration;
    fn mul(self, duration: Duration) -> Duration {
        duration * self
    }
}

impl Sum for Duration {
    fn sum<I: Iterator<Item = Duration>>(iter: I) -> Duration {
        Iterator::fold(iter, Duration::ZERO, |sum, item| sum + item)
    }
}

impl<'a> Sum<&'a Duration> for Duration {
    fn sum<I: Iterator<Item = &'a Duration>>(iter: I) -> Duration {
        Iterator::sum(Iterator::copied(iter))
    }
}

impl Add<Duration> for Duration {
    type Output = Duration;
    fn add(self, other: Duration) -> Duration {
        self.checked_add(other)
            .expect("overflow when adding durations")
    }
}

impl AddAssign<Duration> for Duration {
    fn add_assign(&mut self, other: Duration) {
        *self = Add::add(*self, other);
    }
}

impl Sub<Duration> for Duration {
    type Output = Duration;
    fn sub(self, other: Duration) -> Duration {
        self.checked_sub(other)
            .expect("overflow when subtracting durations")
    }
}

impl SubAssign<Duration> for Duration {
    fn sub_assign(&mut self, other: Duration) {
        *self = Sub::sub(*self, other);
    }
}

impl Mul<u32> for Duration {
    type Output = Duration;
    fn mul(self, other: u32) -> Duration {
        self.checked_mul(other)
            .expect("overflow when multiplying duration by scalar")
    }
}

impl MulAssign<u32> for Duration {
    fn mul_assign(&mut self, other: u32) {
        *self = Mul::mul(*self, other);
    }
}

impl Div<u32> for Duration {
    type Output = Duration;
    fn div(self, other: u32) -> Duration {
        self.checked_div(other)
            .expect("divide by zero error when dividing duration by scalar")
    }
}

impl DivAssign<u32> for Duration {
    fn div_assign(&mut self, other: u32) {
        *self = Div::div(*self, other);
    }
}
