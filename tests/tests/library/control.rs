//! Probes of `Option`, `Result`, ordering, `mem`, ranges as values, characters and floats.

use crate::probe::{At, Family, Mixer, all};
use core::cell::Cell;
use core::cmp::{self, Ordering, Reverse};
use core::hash::Hasher;
use core::mem;
use core::ops::{Bound, ControlFlow, RangeBounds};
use core::time::Duration;

pub const ALL: &[Family] = &[
    options::FAMILY,
    results::FAMILY,
    order::FAMILY,
    durations::FAMILY,
    characters::FAMILY,
    floats::FAMILY,
    state::FAMILY,
];

fn some(x: usize) -> Option<usize> {
    (x % 3 != 0).then_some(x)
}

fn ok(x: usize) -> Result<usize, u8> {
    if x % 3 != 0 { Ok(x) } else { Err(x as u8) }
}

fn total(a: usize, b: usize) -> Result<usize, u32> {
    Ok(ok(a)? + some(b).ok_or(9u16)?)
}

fn holds(range: impl RangeBounds<usize>, x: usize) -> (bool, bool) {
    (
        range.contains(&x),
        matches!(range.end_bound().cloned(), Bound::Included(_)),
    )
}

family!(options(At(a) => At, At(b) => At, _ => (), data) {
    (some(a).is_some(), some(a).is_none(), (a > b).then(|| a - b));
    (some(a).is_some_and(|x| x > b), some(a).is_none_or(|x| x > b));
    some(a).unwrap(); some(a).expect("present");
    (some(a).unwrap_or(b), some(a).unwrap_or_else(|| b), some(a).unwrap_or_default());
    (some(a).map(|x| x + 1), some(a).map_or(b, |x| x * 2), some(a).map_or_else(|| b, |x| x));
    (some(a).ok_or(b), some(a).ok_or_else(|| b)); some(a).inspect(|&x| data[0] = x as u8);
    (some(a).and(some(b)), some(a).and_then(|x| some(x + b)), some(a).filter(|&x| x > b));
    (some(a).or(some(b)), some(a).or_else(|| some(b)), some(a).xor(some(b)));
    (some(a).zip(some(b)), some(a).zip(some(b)).unzip(), some(a).map(|_| some(b)).flatten());
    (some(a).as_ref().copied(), some(a).as_mut().cloned(), some(a).map(|_| ok(b)).transpose());
    { let mut x = some(a); (x.take(), x) }; { let mut x = some(a); (x.replace(b), x) };
    { let mut x = some(a); (x.take_if(|x| *x > b), x) }; { let mut x = some(a); *x.insert(b) += 1; x };
    { let mut x = some(a); *x.get_or_insert(b) += 1; x };
    { let mut x = some(a); *x.get_or_insert_default() += 1; x.iter_mut().for_each(|x| *x += b); x };
    (all(some(a).iter()), all(some(a).into_iter().chain(some(b))));
    (some(a) == some(b), some(a).cmp(&some(b)), Option::from(a).max(some(b)));
    data.get_mut(a).as_deref().copied(); Option::<u8>::default();
});

family!(results(At(a) => At, At(b) => At, _ => (), data) {
    (ok(a).is_ok(), ok(a).is_err()); (ok(a).ok(), ok(a).err()); total(a, b);
    (ok(a).is_ok_and(|x| x > b), ok(a).is_err_and(|x| x > 3));
    ok(a).unwrap(); ok(a).expect("fine"); ok(a).unwrap_err(); ok(a).expect_err("bad");
    (ok(a).unwrap_or(b), ok(a).unwrap_or_else(usize::from), ok(a).unwrap_or_default());
    (ok(a).map(|x| x + 1), ok(a).map_err(|x| x > 3), ok(a).map_or(b, |x| x));
    ok(a).map_or_else(usize::from, |x| x + 1);
    ok(a).inspect(|&x| data[0] = x as u8).inspect_err(|&x| data[1] = x);
    (ok(a).and(ok(b)), ok(a).and_then(|x| ok(x + b))); (ok(a).or(ok(b)), ok(a).or_else(|_| ok(b)));
    (ok(a).as_ref().copied().ok(), ok(a).as_mut().cloned().ok(), all(ok(a).iter()));
    (ok(a).map(|_| some(b)).transpose(), ok(a).map(|_| ok(b)).flatten(), ok(a).cmp(&ok(b)));
    (0..a).try_for_each(|x| if x > b { ControlFlow::Break(x) } else { ControlFlow::Continue(()) }).break_value();
});

family!(order(At(a) => At, At(b) => At, At(c) => At, data) {
    { let order = a.cmp(&b); ((order.is_lt(), order.is_le()), (order.is_gt(), order.is_ge()), (order.is_eq(), order.is_ne())) };
    (a.cmp(&b).reverse(), a.cmp(&b).then(b.cmp(&c)), a.cmp(&b).then_with(|| c.cmp(&a)));
    (a.cmp(&b) < b.cmp(&c), Reverse(a).cmp(&Reverse(b)), Reverse(a) <= Reverse(b));
    (cmp::max(a, b), cmp::min(&a, &b), (a, b).clamp((1, 1), (c, 5)));
    (cmp::max_by_key(a, b, |x| x % 2), cmp::min_by_key(a, b, |x| x % 2));
    (cmp::max_by(a, b, |x, y| (x % 2).cmp(&(y % 2))), cmp::min_by(a, b, |x, y| (x % 2).cmp(&(y % 2))));
    { let (mut x, mut y) = (a, b); mem::swap(&mut x, &mut y); (mem::replace(&mut x, c), mem::take(&mut y), (x, y)) };
    (mem::discriminant(&some(a)) == mem::discriminant(&some(b)), size_of::<[u16; 3]>());
    ((a..b).contains(&c), (a..=b).contains(&c), (a..).contains(&c)); ((..b).contains(&c), (..=b).contains(&c));
    ((a..b).is_empty(), (a..=b).is_empty(), (a..b).len()); (*(a..=b).start(), (a..=b).into_inner(), (a..b) == (b..c));
    (holds(a..b, c), holds(a..=b, c), holds(.., c)); holds((Bound::Excluded(a), Bound::Unbounded), c);
    (<[usize; 2]>::from((a, b)), <(usize, usize)>::from([a, b]), core::convert::identity(c));
    (core::u16::MAX, std::i8::MIN, <(u8, bool, [char; 2])>::default());
});

impl crate::probe::Digest for Duration {
    fn digest(&self) -> u128 {
        self.as_nanos()
    }
}

family!(durations(a => u64, b => u32, c => u64, data) {
    { let (x, y) = (Duration::new(a, b), Duration::from_micros(c)); ((x.checked_add(y), x.checked_sub(y), x.abs_diff(y)), (x.saturating_mul(b), x.checked_div(b), x < y)) };
    { let mut x = Duration::from_millis(a); x *= b; x -= Duration::from_nanos(c); (x.as_millis(), x.subsec_micros(), [x, 2 * x / 3].iter().sum::<Duration>()) };
});

const FRESH: [Cell<usize>; 20] = [const { Cell::new(1) }; 20];

family!(state(At(a) => At, At(b) => At, _ => (), data) {
    { let count = Cell::new(a); let bump = || count.update(|x| x + b); for _ in 0..a { bump(); } (count.replace(1), count.take(), count.get()) };
    { let cells = FRESH; cells[a].set(b); cells[a].swap(&cells[b]); all(cells.iter().map(Cell::get)) };
    { let cells = data.map(Cell::from); let pair = (&cells[a], &cells[b]); pair.0.set(77); pair.1.get() };
    { let mut mixer = Mixer(1); mixer.write_i16(a as i16); mixer.write(&data[b..]); mixer.write_usize(b); mixer.finish() };
    (all("aé€😀z".chars()), "abc".chars().nth(a));
});

family!(characters(byte => u8, other => u8, code => u32, data) {
    (byte.is_ascii(), byte.is_ascii_alphabetic(), byte.is_ascii_alphanumeric());
    (byte.is_ascii_digit(), byte.is_ascii_hexdigit(), byte.is_ascii_graphic());
    (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_punctuation());
    (byte.is_ascii_control(), byte.is_ascii_whitespace(), byte.eq_ignore_ascii_case(&other));
    (byte.to_ascii_uppercase(), char::from(byte).to_ascii_lowercase());
    (char::from(byte).to_digit(other.into()), char::from(byte).is_digit(10));
    char::from_digit(byte.into(), other.into());
    (char::from_u32(code), char::try_from(0xd7c0 + u32::from(byte) * 9).ok());
    char::from_u32(code).map(|c| (c.len_utf8(), c.len_utf16(), u8::try_from(c).ok()));
    char::from_u32(code).map(|c| (c.is_ascii_uppercase(), c.to_ascii_uppercase(), u64::from(c)));
    (char::from(byte).is_whitespace(), char::from(byte).is_control(), char::MAX);
    all(('\u{d7fd}'..='\u{e002}').skip(byte as usize % 8)); all(('a'..char::from(byte)).rev());
    ("héllo".len(), all("ab".bytes()), "xyz".as_bytes()[byte as usize % 4]);
});

family!(floats(_ => (), _ => (), _ => (), data) {
    ((f64::MAX, f64::MIN, f64::EPSILON), (f32::MAX, f32::MIN_POSITIVE, f32::EPSILON), (f32::NAN, f64::INFINITY));
    ((core::f64::consts::LN_10, core::f32::consts::FRAC_2_SQRT_PI), (f32::MIN_EXP, core::f64::consts::TAU));
    ((2.5f64.floor(), 2.5f32.ceil(), (-2.5f64).round()), (2.5f64.round_ties_even(), (-2.7f32).trunc(), 2.75f64.fract()));
    (((-3f64).abs(), (-0f32).signum(), 3f64.copysign(-1.0)), (3f32.recip(), 1f64.max(f64::NAN), 7f32.clamp(1.0, 2.0)));
    ((1.1f64.powi(7), 2f32.powi(-3), 2f64.sqrt()), (27f64.cbrt(), 3f32.hypot(4.0), 2f64.powf(10.0)));
    ((0.3f64.to_degrees(), 33f32.to_radians(), 0.1f64.mul_add(10.0, -1.0)), ((-7f64).div_euclid(4.0), (-7f32).rem_euclid(4.0)));
    ((f64::NAN.is_nan(), 1f32.is_finite(), 0f64.is_normal()), (1f64.partial_cmp(&f64::NAN), (-0f32).total_cmp(&0.0)));
    ([1.5f64, -0.0, -2.0, f64::MAX, f64::NEG_INFINITY].map(f64::next_up), [0f32, 3.0, f32::INFINITY, f32::NAN].map(f32::next_down));
    ([0.5f64, 0.25].iter().sum::<f64>(), f64::from(3u8), f32::from_bits(7));
    [0.7f64.sin(), 0.7f64.cos(), 0.7f64.tan(), 0.7f64.asin(), 0.7f64.acos(), 0.7f64.atan(), 0.7f64.atan2(-1.0)].map(|x| (x * 1e9) as i64);
    [0.7f64.sinh(), 0.7f64.cosh(), 0.7f64.tanh(), 0.7f64.asinh(), 1.7f64.acosh(), 0.7f64.atanh()].map(|x| (x * 1e9) as i64);
    [0.7f64.exp(), 0.7f64.exp2(), 0.7f64.exp_m1(), 0.7f64.ln(), 0.7f64.ln_1p(), 0.7f64.log(3.0), 0.7f64.log2(), 0.7f64.log10()].map(|x| (x * 1e9) as i64);
});
