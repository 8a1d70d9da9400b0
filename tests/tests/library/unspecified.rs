//! Probes of what Rust's documents leave open and a program can still see: the order of ties, the
//! items that are made and not used or come after a `None`, the clones, and the layout of types.

use crate::probe::{At, Digest, Family, all, mix};
use core::cmp::Ordering;
use core::iter;

pub const ALL: &[Family] = &[
    ties::FAMILY,
    items::FAMILY,
    after_none::FAMILY,
    clones::FAMILY,
    layouts::FAMILY,
];

/// Pairs of a key with many ties and a serial number.
fn entries<const N: usize>(data: &[u8], keys: usize) -> [(u8, u8); N] {
    let mut state = all(data.iter()) as u32;
    core::array::from_fn(|i| {
        state = state.wrapping_mul(69069).wrapping_add(1);
        (((state >> 16) % (keys as u32 * 2 + 1)) as u8, i as u8)
    })
}

/// Keys on which every pivot is among the least, so that quicksort gives up.
fn hostile() -> [(u8, u8); 64] {
    core::array::from_fn(|i| (HOSTILE[i], i as u8))
}

const HOSTILE: [u8; 64] = [
    1, 0, 1, 9, 27, 27, 8, 2, 29, 14, 28, 11, 26, 13, 27, 15, 29, 17, 30, 19, 30, 21, 28, 23, 26,
    25, 29, 28, 29, 26, 27, 26, 4, 30, 7, 28, 3, 26, 30, 29, 28, 27, 26, 30, 29, 28, 27, 26, 30,
    29, 28, 27, 10, 18, 12, 20, 6, 22, 16, 24, 5, 27, 26, 30,
];

/// Not `Copy`, and ordered by its first field alone.
#[derive(PartialEq, Eq)]
struct Keyed(u8, u8);

impl PartialOrd for Keyed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Keyed {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

/// A clone is one generation later.
struct Generation(usize);

impl Clone for Generation {
    fn clone(&self) -> Self {
        Generation(self.0 + 1)
    }
}

#[repr(C)]
struct InOrder(u8, u32, u8);

enum Tagged {
    Short(u8, u16),
    Long(u32),
    Empty,
}

enum Sparse {
    Low = -1,
    High = 128,
}

family!(ties(At(a) => At, At(b) => At, _ => (), data) {
    { let mut v = entries::<32>(data, a); v[b..].sort_unstable_by_key(|it| it.0); v };
    { let mut v = entries::<80>(data, a); v[b * 3..].sort_unstable_by(|x, y| y.0.cmp(&x.0)); v };
    { let mut v = entries::<40>(data, a).map(|(key, i)| (key, i as usize)); v.sort_unstable_by_key(|it| it.0); v };
    { let mut v = entries::<40>(data, a).map(|(key, i)| Keyed(key, i)); v.sort_unstable(); v.map(|it| it.1) };
    { let mut v = entries::<24>(data, a); v.sort_unstable_by(|x, y| y.cmp(x)); v };
    { let mut v = entries::<24>(data, a); v.sort_unstable_by_key(|it| (it.0, it.1 | 1)); v };
    { let mut v = hostile(); v.sort_unstable_by_key(|it| it.0); v };
    { let mut v = entries::<32>(data, a); v.select_nth_unstable_by_key(b * 3, |it| it.0); v };
    { let (low, middle, high) = data.select_nth_unstable(a); (low.len(), *middle, high.len()) };
});

family!(items(At(a) => At, At(b) => At, _ => (), data) {
    (0..a).map(|i| data[i] ^= 1).zip((0..b).rev()).count(); all((0..a).map(|i| data[i] ^= 1).zip((0..b).rev()));
    (0..a).map(|i| data[i] ^= 1).zip(0..=b).enumerate().filter(|it| it.0 > 1).skip(2).last().is_some();
    (0..a).map(|i| data[i] ^= 1).zip(0..=b).take(20).count(); (0..a).filter(|&i| data[i] > 0).zip(0..b).count();
    all([0, 1, 2].into_iter().map(|i| data[i] ^= 1).zip(0..b)); [0, 1, 2].into_iter().map(|i| data[i] ^= 1).zip(0..b).count();
    all((0..a).map(|i| data[i] ^= 1).skip(1).zip(0..b)); (0..a).map(|i| data[i] ^= 1).skip(b).take(3).count();
    { let mut x = 0; iter::repeat_with(|| { x += 1; x }).zip(&mut data[a..]).for_each(|(x, y)| *y = x); x };
    { let mut rest = 0..a; (rest.by_ref().zip(0..b).map(|(x, y)| x * y).sum::<usize>(), rest.len()) };
    { let mut rest = 0..9; (all((0..b).zip(rest.by_ref().zip(0..a / 4)).rev()), rest.len()) };
    (0..a).flat_map(|i| [data[i] ^= 1, ()]).zip(0..b).count(); (0..a).map(|i| data[i] ^= 1).eq(iter::repeat_n((), b));
    { let mut pairs = (0..).map(|i: usize| data[i] ^= 1).zip(0..b).fuse(); (pairs.nth(a), pairs.next()) };
    { let mut x = 0; let mut gappy = iter::from_fn(|| { x += 1; (x % 4 > 0).then_some(x) }).skip(b).take(a).enumerate(); (gappy.nth(2), gappy.next(), gappy.nth(1)) };
    (0..a).map(|i| data[i] ^= 1).take(b).nth_back(3); (0..).map(|i: usize| data[i] ^= 1).zip(0..b / 4).step_by(2).nth(a);
});

/// Gives `None` for every multiple of four from the front, and of three from the back.
#[derive(Clone)]
struct Gappy(usize);

impl Iterator for Gappy {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        self.0 += 1;
        (self.0 & 3 > 0).then_some(self.0)
    }
}

impl DoubleEndedIterator for Gappy {
    fn next_back(&mut self) -> Option<usize> {
        self.0 += 1;
        (!self.0.is_multiple_of(3)).then_some(self.0)
    }
}

/// The digest of the items that a `for` loop gets. Panics if more are hinted at after it.
struct Looped(u128);

impl FromIterator<usize> for Looped {
    fn from_iter<I: IntoIterator<Item = usize>>(items: I) -> Self {
        let mut items = items.into_iter();
        let digest = all(&mut items);
        assert!(items.size_hint().1.unwrap_or(0) == 0);
        Looped(digest)
    }
}

/// What is left after `nth` and after a search, either of which may run dry.
fn pressed<I: Iterator<Item: Digest>>(mut items: I, n: usize) -> u128 {
    let first = (items.nth(n), items.next(), items.position(|_| false));
    mix(
        first.digest(),
        (items.next(), items.next(), items.count()).digest(),
    )
}

family!(after_none(At(a) => At, At(b) => At, _ => (), data) {
    all(Gappy(a).step_by(2).skip(b)); Gappy(a).step_by(2).skip(b).sum::<usize>(); Gappy(a).step_by(2).skip(1).cmp(b..9);
    pressed(Gappy(a).take(b + 4).step_by(2), 1); pressed(Gappy(a).take(9).skip(b), 0); pressed(Gappy(a).enumerate().step_by(3), b);
    pressed(Gappy(a).take(7).map(|x| x + 1).peekable(), b); pressed(Gappy(a).take(b).zip(0..9), 2);
    pressed((0..a).chain(Gappy(a).take(6)), b); all(Gappy(a).take(2).cycle().take(b));
    all((0..a).flat_map(|x| Gappy(x).step_by(2).skip(1)));
    { let mut rest = Gappy(a).take(b); (rest.by_ref().sum::<usize>(), all(rest.by_ref()), rest.count()) };
    { let mut both = Gappy(a).chain(0..b / 4); [(); 6].map(|()| both.next_back()) };
    pressed((0..a).map(|i| data[i] ^= 1).zip(0..=b / 4).take(7).step_by(2), 1);
    (0..a).map(|i| data[i] ^= 1).zip((0..b).rev()).rev().rev().any(|it| it.1 == 2);
    (0..a).map(|i| data[i] ^= 1).zip((0..b).rev()).rev().take(2).rev().find(|it| it.1 == 7).is_some();
    all((0..a).map(|i| data[i] ^= 1).take(b / 4).rev().skip(1)); (0..a).map(|i| data[i] ^= 1).take(b / 4).take(2).rev().count();
    all((0..a).map(|i| data[i] ^= 1).take(b / 4).rev().step_by(2)); (0..a).map(|i| data[i] ^= 1).take(b / 4).rev().step_by(2).count();
    (0..a).map(|i| data[i] ^= 1).take(b / 4).enumerate().nth_back(0); (0..a).map(|i| data[i] ^= 1).take(b / 4).step_by(2).nth_back(1);
    all(Gappy(a).skip(b).chain(8..10)); Gappy(a).fuse().skip(b).chain(8..10).nth(1);
    { let mut rest = Gappy(a).enumerate().skip(b); (rest.by_ref().count(), rest.next()) };
    Gappy(a).step_by(1).skip(1).map(Some).collect::<Option<Looped>>().map(|it| it.0);
    (0..a).map(|i| (i != b).then_some(i)).collect::<Option<Looped>>().map(|it| it.0);
    { let mut rest = Gappy(a).peekable(); rest.peek(); (rest.rfind(|&x| x > b), rest.next()) };
    { let mut rest = Gappy(a).peekable(); rest.peek(); (rest.nth_back(b / 4), all(rest.by_ref().rev()), rest.next()) };
    { let mut rest = (0..a).map(|i| data[i] ^= 1).step_by(2).take(b); (rest.rfind(|_| true), rest.count()) };
    all((0..a).map(|i| i + 1).take(b).flat_map(|i| (0..i).map(|j| j * 2).take(3)).rev());
    (0..a).flat_map(|i| [data[i] ^= 1]).take(b / 4).fuse().chain([()]).nth(1); (0..a).flat_map(|i| [data[i] ^= 1]).chain([()]).nth(b);
    (0..a).map(|i| data[i] ^= 1).skip(b).chain([()]).nth(0); (0..a).skip(1).take(b).chain(8..10).nth(2);
    { let mut rest = (0..a).filter(|&i| i > b).cycle().take(9); (rest.by_ref().count(), rest.size_hint()) };
    { let mut both = (0..a).map(|i| data[i] ^= 1).skip(b).chain([()]); (both.rfind(|_| false), both.next()) };
    { let mut rest = (0..a).map(|i| data[i] ^= 1).inspect(|_| ()).take(b / 4).take(b / 4 + 1).step_by(2); (rest.any(|_| false), rest.next_back()) };
});

family!(clones(At(a) => At, At(b) => At, _ => (), data) {
    { let mut v = [Generation(9), Generation(9), Generation(9)]; v[a / 3..].fill(Generation(b)); v.map(|it| it.0) };
    all(iter::repeat_n(Generation(a), b).map(|it| it.0)); all(iter::repeat_n(Generation(a), b).rev().skip(1).map(|it| it.0));
    [Generation(a), Generation(0)].into_iter().cycle().nth(b).map(|it| it.0);
    iter::repeat(Generation(a)).take(b).rev().map(|it| it.0).sum::<usize>(); iter::repeat(Generation(a)).take(b).nth_back(2).map(|it| it.0);
    core::array::repeat::<_, 3>(Generation(a)).map(|it| it.0);
});

family!(layouts(At(a) => At, _ => (), _ => (), data) {
    [size_of::<(u8, u32, u8)>(), size_of::<InOrder>(), size_of::<Tagged>(), size_of::<Sparse>(), size_of::<Option<u64>>(), size_of::<[&[u8]; 2]>()];
    [align_of::<InOrder>(), align_of::<u128>(), align_of::<[u16; 0]>(), align_of_val(&data[..]), size_of_val(&[0u32; 9][a..]), size_of_val("é")];
});
