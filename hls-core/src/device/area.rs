//! Amounts of the device's resources.

/// Resources, as place-and-route counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// LUT4 sites: logic, carry and distributed RAM.
    pub luts: u64,
    pub registers: u64,
    /// 18 × 18 multipliers.
    pub dsps: u64,
    pub block_rams: u64,
}

impl Area {
    pub fn luts(luts: impl Into<u64>) -> Self {
        Self {
            luts: luts.into(),
            ..Self::default()
        }
    }

    /// A choice among `ways` values of `width` bits.
    pub fn mux(ways: usize, width: u32) -> Self {
        Self::luts(ways.saturating_sub(1) as u64 * u64::from(width))
    }
}

impl std::ops::Add for Area {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            luts: self.luts + other.luts,
            registers: self.registers + other.registers,
            dsps: self.dsps + other.dsps,
            block_rams: self.block_rams + other.block_rams,
        }
    }
}

impl std::ops::AddAssign for Area {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Area {
    fn sum<I: Iterator<Item = Self>>(areas: I) -> Self {
        areas.fold(Self::default(), |total, area| total + area)
    }
}
