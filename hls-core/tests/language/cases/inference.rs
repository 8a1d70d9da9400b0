//! Types that come from later uses, from hints and from defaults; coercions.

pub fn literal_defaults(a: u32, b: u32) -> u64 {
    let wide = 1 << (b & 31);
    let narrow = 1 << (b & 7);
    let byte: u8 = !narrow;
    let chosen = if a > 5 { -1 } else { 1 } as u64;
    wide as u64 ^ u64::from(byte) ^ chosen ^ (-1 as i8 as u64 >> 3) ^ (!0 as u16) as u64 ^ { 200 }
        as u8
        as u64
}

pub fn types_from_later_uses(a: u32, b: u32) -> u64 {
    let mut best = None;
    let mut table = [Default::default(); 4];
    let count;
    for i in 0..4 {
        table[i] = (a as u16).wrapping_mul(i as u16);
        if table[i] > 9 {
            best = Some(i);
        }
    }
    count = b.try_into().unwrap_or(77);
    let small: u8 = count;
    best.unwrap_or(9) as u64 + u64::from(small) + table[3] as u64
}

pub fn open_literal_methods(a: u32, b: u32) -> u64 {
    let top = 3.max(a);
    let low = 100.min(b as u8);
    let wide: i64 = 5.into();
    let sum: u16 = (1..=4).map(|x| x * x).sum();
    let product = [1, 2, 3].iter().fold(1, |acc, x| acc * x);
    top as u64 + low as u64 + wide as u64 + sum as u64 + product
}

pub fn operators_on_references(a: u32, b: u32) -> u64 {
    let (x, y) = (&a, &b);
    let mut sum = x + y + (x * 2) + (3 & y) + (!x >> 28) + (1 << (y & 7));
    sum += x;
    sum ^= y >> &1u8;
    let signed = -&(a as i32);
    sum as u64 + (x < y) as u64 + (&x == &y) as u64 + signed.unsigned_abs() as u64
}

pub fn float_literals(a: u32, _: u32) -> u64 {
    const THIRD: f32 = 1.0 / 3.0;
    let single = 16_777_217.0;
    let double = 16_777_217.0;
    let _: f32 = single;
    a as u64
        + single as u64
        + double as u64 * 3
        + (THIRD * 3e9) as u64
        + 2f64.powi(5) as u64
        + (1.5 as f32 * 2.) as u64
}

fn total(values: &[u32]) -> u32 {
    values.iter().sum()
}

pub fn slices_and_reborrows(a: u32, b: u32) -> u64 {
    let mut short = [a, b];
    let long = [1, a, 3];
    let nested: [&[u32]; 2] = [&short, &long];
    let first = total(nested[0]) + total(nested[1]);
    let optional: Option<&[u32]> = Some(&long);
    let pair: (&[u32], u8) = (&long, 1);
    let second = total(optional.unwrap()) + total(pair.0) + total(&long as &[u32]);
    let unique = &mut short;
    unique[0] += 1;
    let third = total(unique) + total(&mut unique[1..]) + total(&&long[..2]);
    (first + 3 * second + 7 * third).into()
}

fn double(x: u32) -> u32 {
    x * 2
}

fn square(x: u32) -> u32 {
    x * x
}

pub fn function_values(a: u32, b: u32) -> u64 {
    let steps = [double, square, |x| x + 1];
    let chosen = if a > b { double } else { square };
    let wrap: fn(u32) -> Option<u32> = Some;
    let widened = [a, b].map(u64::from);
    let folded = steps.iter().fold(b, |x, step| step(x));
    (chosen(a) + folded + wrap(a).map(double).unwrap()) as u64
        + widened.into_iter().reduce(u64::max).unwrap()
}

pub fn diverging(a: u32, b: u32) -> u64 {
    let x = match a {
        0 => return 5,
        1 => 10u8,
        _ => loop {
            if b > 3 {
                break 20;
            }
            return 6;
        },
    };
    let y: u64 = 'found: {
        if b == 3 {
            break 'found 1;
        }
        if b > 5000 { unreachable!() } else { 2 }
    };
    let Some(z) = a.checked_sub(7) else { return y };
    let _ = b < 9000 || return 0;
    x as u64 + y + z as u64
}

#[derive(Debug)]
enum Fault {
    Narrow,
    Odd(u8),
}

impl From<core::num::TryFromIntError> for Fault {
    fn from(_: core::num::TryFromIntError) -> Self {
        Self::Narrow
    }
}

type Outcome<T = u8> = Result<T, Fault>;

fn halve(x: u32) -> Outcome {
    let byte = u8::try_from(x)?;
    if byte % 2 == 1 {
        Err(Fault::Odd(byte))?
    } else {
        Ok(byte / 2)
    }
}

pub fn question_marks(a: u32, b: u32) -> u64 {
    let both = || -> Outcome<u64> { Ok(u64::from(halve(a)?) + u64::from(halve(b + 1)?)) };
    let difference = (|| Some(a.checked_sub(b)? + 1))();
    difference.unwrap_or(0) as u64
        + match both() {
            Ok(sum) => sum,
            Err(Fault::Narrow) => 1000,
            Err(Fault::Odd(byte)) => 2000 + byte as u64,
        }
}

pub fn array_lengths(a: u32, b: u32) -> u64 {
    const fn words(bits: usize) -> usize {
        bits.div_ceil(32)
    }
    const TAPS: [u8; 3] = [1, 2, 3];
    let mut state = [a; words(100)];
    let bytes = b.to_le_bytes();
    let [low, high] = [0, 2].map(|at| u16::from_le_bytes(bytes[at..at + 2].try_into().unwrap()));
    let squares: [u32; TAPS.len() + size_of::<u16>()] = core::array::from_fn(|i| (i * i) as u32);
    let table = const {
        let mut table = [0u8; 8];
        let mut i = 0;
        while i < 8 {
            table[i] = (i * 7) as u8;
            i += 1;
        }
        table
    };
    state[3] = low as u32 + high as u32 + table[a as usize % 8] as u32;
    (total(&state) + total(&squares)).into()
}

pub fn comparisons_infer(a: u32, b: u32) -> u64 {
    let bytes = [a as u8, b as u8];
    let flags = [
        a == (b as u8).into(),
        b > Default::default(),
        bytes == [1, 2],
        &bytes[..] == b"\x07\x03",
        bytes[..1] != [0],
        Some(a) > None,
        (a, b) < (7, 4),
        Ok::<u32, ()>(a) == Ok(7),
    ];
    flags
        .iter()
        .fold(0, |bits, &flag| bits << 1 | u64::from(flag))
}

pub fn long_chains(a: u32, b: u32) -> u64 {
    macro_rules! stages {
        ($source:expr, $($by:literal)*) => {
            $source$(.map(|x| x + $by).filter(|x| x % 7 != $by).zip(0..).map(|(x, at)| x ^ at))*
        };
    }
    stages!((a..a + 4).chain([b]), 1 2 3 4 5 6)
        .sum::<u32>()
        .into()
}

pub fn the_bits_of_a_nan(_: u32, _: u32) -> u64 {
    let signalling = f32::from_bits(0x7f80_0001).to_bits();
    let unsigned = f32::from_bits(0xffc0_0300).abs().to_bits();
    f64::NAN.copysign(-1.0).to_bits() >> 63 << 40 | u64::from(signalling ^ unsigned)
}

pub fn a_parameter_is_copy_only_by_a_bound(_: u32, _: u32) -> u64 {
    struct Holder<T>(T);
    impl<T: Copy> Holder<T> {
        fn kind(&self) -> u64 {
            1
        }
    }
    trait Kind {
        fn kind(&self) -> u64 {
            2
        }
    }
    impl<T> Kind for Holder<T> {}
    fn unbound<T>(value: T) -> u64 {
        Holder(value).kind()
    }
    fn bound<T: Copy>(value: T) -> u64 {
        Holder(value).kind()
    }
    fn item<I: Iterator>(mut items: I) -> u64 {
        Holder(items.next()).kind() + 2 * Holder(items.next().unwrap()).kind()
    }
    unbound(0u8) + 10 * bound(0u8) + 100 * item(0..3)
}

pub fn wide_ranges_have_no_len(a: u32, b: u32) -> u64 {
    trait Length {
        fn len(&self) -> u64 {
            77
        }
    }
    impl Length for core::ops::Range<u64> {}
    impl Length for core::ops::RangeInclusive<u32> {}
    (0..a as u64).len()
        + (a..=b).len()
        + ((a..b).len() + (0..=a as u8).len() + (0..5).count()) as u64
}

pub fn a_trait_adds_what_one_signedness_lacks(a: u32, _: u32) -> u64 {
    use core::num::NonZero;
    trait Sign: Sized {
        fn is_positive(self) -> bool {
            false
        }
    }
    impl<T: Copy> Sign for T {}
    let (unsigned, signed) = (NonZero::new(a | 1), NonZero::new(a as i32 | 1));
    unsigned.unwrap().is_positive() as u64 + 2 * signed.unwrap().is_positive() as u64
}

pub fn bounds_on_operators_choose_a_method(_: u32, _: u32) -> u64 {
    use core::ops::{Add, Neg, Not};
    struct Holder<T>(T);
    impl<T: Neg> Holder<T> {
        fn negates(&self) -> u64 {
            1
        }
    }
    impl<T: Add + Not> Holder<T> {
        fn counts(&self) -> u64 {
            1
        }
    }
    impl<T: Default> Holder<T> {
        fn starts(&self) -> u64 {
            1
        }
    }
    trait Otherwise {
        fn negates(&self) -> u64 {
            0
        }
        fn counts(&self) -> u64 {
            0
        }
        fn starts(&self) -> u64 {
            0
        }
    }
    impl<T> Otherwise for Holder<T> {}
    let answers = [
        Holder(1u8).negates(),
        Holder(&1i8).negates(),
        Holder(core::num::NonZero::<u8>::MIN).negates(),
        Holder(core::num::Wrapping(1u8)).negates(),
        Holder(1u8).counts(),
        Holder(true).counts(),
        Holder(1f32).counts(),
        Holder([0u8; 32]).starts(),
        Holder([0u8; 33]).starts(),
    ];
    answers.iter().fold(0, |all, answer| 2 * all + answer)
}

pub fn a_wrapping_number_is_shifted_by_a_usize(a: u32, b: u32) -> u64 {
    let (mut word, mut sum) = (std::num::Wrapping(a), u64::from(b));
    for step in 0..5 {
        word ^= word << step;
        sum += (step * 1_000_000_000) as u64;
    }
    sum + u64::from(word.0)
}

pub fn compared_iterators_have_one_item_type(a: u32, _: u32) -> u64 {
    (0..3).lt([0, 1, a]).into()
}

pub fn an_or_with_a_non_zero_is_non_zero(a: u32, b: u32) -> u64 {
    let mut bits = a | core::num::NonZeroU32::MIN;
    bits |= b;
    bits |= 64 | bits;
    bits.get().into()
}
