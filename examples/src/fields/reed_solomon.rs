//! Storage: the Reed-Solomon parity of a small QR code, over GF(256).

use core::ops::{Add, AddAssign, Mul};

use hls_runtime::hls;

const PARITY: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Gf(u8);

struct Tables {
    exp: [u8; 512],
    log: [u8; 256],
}

static TABLES: Tables = {
    let mut tables = Tables {
        exp: [0; 512],
        log: [0; 256],
    };
    let (mut power, mut value) = (0, 1u16);
    while power < 255 {
        tables.exp[power] = value as u8;
        tables.exp[power + 255] = value as u8;
        tables.log[value as usize] = power as u8;
        value <<= 1;
        if value & 0x100 != 0 {
            value ^= 0x11d;
        }
        power += 1;
    }
    tables
};

impl Gf {
    const ZERO: Self = Self(0);

    const fn times(self, other: Self) -> Self {
        match (self.0, other.0) {
            (0, _) | (_, 0) => Self::ZERO,
            (a, b) => {
                Self(TABLES.exp[TABLES.log[a as usize] as usize + TABLES.log[b as usize] as usize])
            }
        }
    }
}

impl Add for Gf {
    type Output = Self;

    #[expect(
        clippy::suspicious_arithmetic_impl,
        reason = "the field has characteristic 2"
    )]
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl AddAssign for Gf {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Gf {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(other)
    }
}

/// The product of `x - 2^i`, highest power first and without its leading 1.
const fn generator<const N: usize>() -> [Gf; N] {
    let mut product = [Gf::ZERO; N];
    product[N - 1] = Gf(1);
    let mut root = 0;
    while root < N {
        let mut i = 0;
        while i < N {
            let lower = if i + 1 < N { product[i + 1].0 } else { 0 };
            product[i] = Gf(product[i].times(Gf(TABLES.exp[root])).0 ^ lower);
            i += 1;
        }
        root += 1;
    }
    product
}

#[hls]
pub fn reed_solomon(message: &[u8; 16]) -> [u8; PARITY] {
    const GENERATOR: [Gf; PARITY] = generator();
    let mut remainder = <[Gf; PARITY]>::default();
    for byte in message.iter().copied().map(Gf) {
        let factor = byte + core::mem::take(&mut remainder[0]);
        remainder.rotate_left(1);
        for (term, &coefficient) in remainder.iter_mut().zip(&GENERATOR) {
            *term += coefficient * factor;
        }
    }
    remainder.map(|Gf(byte)| byte)
}

#[test]
fn encodes_hello_world() {
    let message = [
        32, 91, 11, 120, 209, 114, 220, 77, 67, 64, 236, 17, 236, 17, 236, 17,
    ];
    let parity = reed_solomon_hw::simulate(&message).result;
    assert_eq!(parity, [196, 35, 39, 119, 235, 215, 231, 226, 93, 23]);
}
