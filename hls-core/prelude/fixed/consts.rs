//! Mathematical constants, rounded down to 128 bits.

use crate::exact::convert;
use crate::number::{FixedPoint, Scaled};
use crate::types::{U0F128, U1F127, U2F126, U3F125};

pub const TAU: U3F125 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const PI: U2F126 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const E: U2F126 = FixedPoint {
    bits: 0xadf85458a2bb4a9aafdc5620273d3cf1,
};
pub const PHI: U1F127 = FixedPoint {
    bits: 0xcf1bbcdcbfa53e0af9ce60302e76e41a,
};
pub const GAMMA: U0F128 = FixedPoint {
    bits: 0x93c467e37db0c7a4d1be3f810152cb56,
};
pub const CATALAN: U0F128 = FixedPoint {
    bits: 0xea7cb89f409ae845215822e37d32d0c6,
};
pub const FRAC_1_TAU: U0F128 = FixedPoint {
    bits: 0x28be60db9391054a7f09d5f47d4d3770,
};
pub const FRAC_2_TAU: U0F128 = FixedPoint {
    bits: 0x517cc1b727220a94fe13abe8fa9a6ee0,
};
pub const FRAC_4_TAU: U0F128 = FixedPoint {
    bits: 0xa2f9836e4e441529fc2757d1f534ddc0,
};
pub const FRAC_1_PI: U0F128 = FixedPoint {
    bits: 0x517cc1b727220a94fe13abe8fa9a6ee0,
};
pub const FRAC_2_PI: U0F128 = FixedPoint {
    bits: 0xa2f9836e4e441529fc2757d1f534ddc0,
};
pub const SQRT_PI: U1F127 = FixedPoint {
    bits: 0xe2dfc48da77b553ce1d82906aedc9c1f,
};
pub const SQRT_2PI: U2F126 = FixedPoint {
    bits: 0xa06c98ffb1382cb2be520fd739167717,
};
pub const FRAC_1_SQRT_PI: U0F128 = FixedPoint {
    bits: 0x906eba8214db688d71d48a7f6bfec344,
};
pub const FRAC_1_SQRT_2PI: U0F128 = FixedPoint {
    bits: 0x662114cf50d942343f2cf1402eae38bf,
};
pub const FRAC_2_SQRT_PI: U1F127 = FixedPoint {
    bits: 0x906eba8214db688d71d48a7f6bfec344,
};
pub const SQRT_2: U1F127 = FixedPoint {
    bits: 0xb504f333f9de6484597d89b3754abe9f,
};
pub const FRAC_1_SQRT_2: U0F128 = FixedPoint {
    bits: 0xb504f333f9de6484597d89b3754abe9f,
};
pub const SQRT_3: U1F127 = FixedPoint {
    bits: 0xddb3d742c265539d92ba16b83c5c1dc4,
};
pub const FRAC_1_SQRT_3: U0F128 = FixedPoint {
    bits: 0x93cd3a2c8198e2690c7c0f257d92be83,
};
pub const SQRT_E: U1F127 = FixedPoint {
    bits: 0xd3094c70f034de4b96ff7d5b6f99fcd8,
};
pub const LOG2_10: U2F126 = FixedPoint {
    bits: 0xd49a784bcd1b8afe492bf6ff4dafdb4c,
};
pub const LOG2_E: U1F127 = FixedPoint {
    bits: 0xb8aa3b295c17f0bbbe87fed0691d3e88,
};
pub const LOG10_2: U0F128 = FixedPoint {
    bits: 0x4d104d427de7fbcc47c4acd605be48bc,
};
pub const LOG10_E: U0F128 = FixedPoint {
    bits: 0x6f2dec549b9438ca9aadd557d699ee19,
};
pub const LN_2: U0F128 = FixedPoint {
    bits: 0xb17217f7d1cf79abc9e3b39803f2f6af,
};
pub const LN_10: U2F126 = FixedPoint {
    bits: 0x935d8dddaaa8ac16ea56d62b82d30a28,
};
pub const FRAC_1_PHI: U0F128 = FixedPoint {
    bits: 0x9e3779b97f4a7c15f39cc0605cedc834,
};
pub const SQRT_PHI: U1F127 = FixedPoint {
    bits: 0xa2d18a354422af492aa280890f626c86,
};
pub const FRAC_TAU_2: U2F126 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const FRAC_TAU_3: U2F126 = FixedPoint {
    bits: 0x860a91c16b9b2c232dd99707ab3d688b,
};
pub const FRAC_TAU_4: U1F127 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const FRAC_TAU_6: U1F127 = FixedPoint {
    bits: 0x860a91c16b9b2c232dd99707ab3d688b,
};
pub const FRAC_TAU_8: U0F128 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const FRAC_TAU_12: U0F128 = FixedPoint {
    bits: 0x860a91c16b9b2c232dd99707ab3d688b,
};
pub const FRAC_PI_2: U1F127 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const FRAC_PI_3: U1F127 = FixedPoint {
    bits: 0x860a91c16b9b2c232dd99707ab3d688b,
};
pub const FRAC_PI_4: U0F128 = FixedPoint {
    bits: 0xc90fdaa22168c234c4c6628b80dc1cd1,
};
pub const FRAC_PI_6: U0F128 = FixedPoint {
    bits: 0x860a91c16b9b2c232dd99707ab3d688b,
};
pub const FRAC_PI_8: U0F128 = FixedPoint {
    bits: 0x6487ed5110b4611a62633145c06e0e68,
};

impl<S: Scaled> Constants for S {}

trait Constants: Scaled {
    const TAU: Self = convert::<_, Self>(TAU).value;
    const PI: Self = convert::<_, Self>(PI).value;
    const E: Self = convert::<_, Self>(E).value;
    const PHI: Self = convert::<_, Self>(PHI).value;
    const GAMMA: Self = convert::<_, Self>(GAMMA).value;
    const CATALAN: Self = convert::<_, Self>(CATALAN).value;
    const FRAC_1_TAU: Self = convert::<_, Self>(FRAC_1_TAU).value;
    const FRAC_2_TAU: Self = convert::<_, Self>(FRAC_2_TAU).value;
    const FRAC_4_TAU: Self = convert::<_, Self>(FRAC_4_TAU).value;
    const FRAC_1_PI: Self = convert::<_, Self>(FRAC_1_PI).value;
    const FRAC_2_PI: Self = convert::<_, Self>(FRAC_2_PI).value;
    const SQRT_PI: Self = convert::<_, Self>(SQRT_PI).value;
    const SQRT_2PI: Self = convert::<_, Self>(SQRT_2PI).value;
    const FRAC_1_SQRT_PI: Self = convert::<_, Self>(FRAC_1_SQRT_PI).value;
    const FRAC_1_SQRT_2PI: Self = convert::<_, Self>(FRAC_1_SQRT_2PI).value;
    const FRAC_2_SQRT_PI: Self = convert::<_, Self>(FRAC_2_SQRT_PI).value;
    const SQRT_2: Self = convert::<_, Self>(SQRT_2).value;
    const FRAC_1_SQRT_2: Self = convert::<_, Self>(FRAC_1_SQRT_2).value;
    const SQRT_3: Self = convert::<_, Self>(SQRT_3).value;
    const FRAC_1_SQRT_3: Self = convert::<_, Self>(FRAC_1_SQRT_3).value;
    const SQRT_E: Self = convert::<_, Self>(SQRT_E).value;
    const LOG2_10: Self = convert::<_, Self>(LOG2_10).value;
    const LOG2_E: Self = convert::<_, Self>(LOG2_E).value;
    const LOG10_2: Self = convert::<_, Self>(LOG10_2).value;
    const LOG10_E: Self = convert::<_, Self>(LOG10_E).value;
    const LN_2: Self = convert::<_, Self>(LN_2).value;
    const LN_10: Self = convert::<_, Self>(LN_10).value;
    const FRAC_1_PHI: Self = convert::<_, Self>(FRAC_1_PHI).value;
    const SQRT_PHI: Self = convert::<_, Self>(SQRT_PHI).value;
    const FRAC_TAU_2: Self = convert::<_, Self>(FRAC_TAU_2).value;
    const FRAC_TAU_3: Self = convert::<_, Self>(FRAC_TAU_3).value;
    const FRAC_TAU_4: Self = convert::<_, Self>(FRAC_TAU_4).value;
    const FRAC_TAU_6: Self = convert::<_, Self>(FRAC_TAU_6).value;
    const FRAC_TAU_8: Self = convert::<_, Self>(FRAC_TAU_8).value;
    const FRAC_TAU_12: Self = convert::<_, Self>(FRAC_TAU_12).value;
    const FRAC_PI_2: Self = convert::<_, Self>(FRAC_PI_2).value;
    const FRAC_PI_3: Self = convert::<_, Self>(FRAC_PI_3).value;
    const FRAC_PI_4: Self = convert::<_, Self>(FRAC_PI_4).value;
    const FRAC_PI_6: Self = convert::<_, Self>(FRAC_PI_6).value;
    const FRAC_PI_8: Self = convert::<_, Self>(FRAC_PI_8).value;
}
