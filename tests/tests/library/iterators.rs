//! Probes of iterators. Each adaptor is run by a loop, step by step, and from the back.

use crate::probe::{At, Digest, Family, all, mix};
use core::iter;

pub const ALL: &[Family] = &[
    ranges::FAMILY,
    positions::FAMILY,
    values::FAMILY,
    pairs::FAMILY,
    sources::FAMILY,
    consumers::FAMILY,
    effects::FAMILY,
    owned::FAMILY,
];

/// Searches, steps and loops, in turn, so that each goes on from where another stopped.
fn forward<I: Iterator<Item: Digest>>(mut items: I, n: usize) -> u128 {
    let first = items.next().digest();
    let found = items
        .position(|item| item.digest() as usize % 3 == n % 3)
        .digest();
    mix(
        mix(mix(first, found), items.nth(n / 4).digest()),
        all(items),
    )
}

fn both<I: DoubleEndedIterator<Item: Digest> + Clone>(mut items: I, n: usize) -> u128 {
    let whole = mix(all(items.clone()), all(items.clone().rev()));
    let last = (
        items.next_back(),
        items.nth_back(n / 6),
        items.rfind(|item| item.digest() % 4 > 0),
    );
    mix(mix(whole, last.digest()), forward(items, n))
}

fn exact<I: DoubleEndedIterator<Item: Digest> + ExactSizeIterator + Clone>(
    items: I,
    n: usize,
) -> u128 {
    let ends = (items.len(), items.clone().count(), items.clone().last());
    mix(
        mix(ends.digest(), all(items.clone().enumerate().rev())),
        both(items, n),
    )
}

/// An iterator of the user's own.
#[derive(Clone)]
struct Countdown(usize);

impl Iterator for Countdown {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

#[derive(Default)]
struct Bag(u128);

impl Extend<usize> for Bag {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, items: I) {
        items
            .into_iter()
            .for_each(|item| self.0 = mix(self.0, item as u128 + 1));
    }
}

impl FromIterator<usize> for Bag {
    fn from_iter<I: IntoIterator<Item = usize>>(items: I) -> Self {
        Bag(all(items.into_iter()))
    }
}

family!(ranges(At(a) => At, At(b) => At, At(n) => At, data) {
    exact(a..b, n); both(a..=b, n); exact(a as i8 - 5..=b as i8, n); exact(244 + a as u8..=255, n);
    both(i128::MIN..=i128::MIN + a as i128, n); both(u64::MAX - a as u64..=u64::MAX, n);
    forward((a..).take(b), n); all((a..).step_by(3).zip(0..b)); all((a..=b).step_by(n)); exact((a..b + 9).step_by(n), n);
    all((0..u64::MAX).step_by(usize::MAX / 2 - a));
    { let mut range = a..=b; range.any(|x| x == n); (range.is_empty(), *range.start(), all(range)) };
});

family!(positions(At(a) => At, At(b) => At, At(n) => At, data) {
    exact(data.iter().take(a), n); exact(data.iter().skip(a), n); exact(data.iter().copied().skip(a).take(b).rev(), n);
    exact(data.iter().step_by(2), n); exact(data.iter().skip(a).step_by(4), n); exact(data.iter().step_by(a), n);
    exact(data.iter().map(|x| !x).take(a), n); exact(data.iter().map(|x| !x).skip(a), n); exact(data.iter().map(|x| !x).step_by(a), n);
    forward(Countdown(a).take(b), n); forward(Countdown(a).skip(b).enumerate(), n); forward(Countdown(a).step_by(b), n);
    (Countdown(a).take(b).size_hint(), (0..a).skip(b).size_hint(), (a..).step_by(2).size_hint());
});

family!(values(At(a) => At, At(b) => At, At(n) => At, data) {
    both(data.iter().filter(|&&x| x as usize != a), n); both((0..a).filter_map(|x| x.checked_sub(b)), n);
    forward(data.iter().take_while(|&&x| x as usize <= a), n); forward(data.iter().skip_while(|&&x| (x as usize) < a), n);
    forward(data.iter().map_while(|x| x.checked_sub(a as u8 / 8)), n);
    forward(data.iter().scan(a, |sum, &x| { *sum += x as usize; (*sum != b).then_some(*sum) }), n);
    exact(data.iter().cloned().enumerate().fuse(), n); exact((0..a).peekable(), n);
    { let mut items = (a..b).peekable(); (items.peek().copied(), items.next_if(|&x| x > n), (items.next_if_eq(&3), items.len(), both(items, n))) };
    { let mut items = data.iter(); (all(items.by_ref().take(a)), all(items.by_ref().take_while(|&&x| x > 0)), all(items)) };
    { let mut items = 0..a; for x in &mut items { if x == b { break; } } all(items) };
});

family!(pairs(At(a) => At, At(b) => At, At(n) => At, data) {
    exact(data.iter().zip(a..b), n); exact(data.iter().map(|x| !x).zip(data.iter().skip(a)), n); forward(iter::zip(Countdown(a), &*data), n);
    forward(data.iter().zip(Countdown(a)), n); both((0..a).chain(b..9), n); (0..a).chain(Countdown(b)).size_hint();
    both((0..a).flat_map(|x| b..x), n); both([[a, b], [n, 1]].iter().flatten(), n); forward(data.chunks(2).flatten(), n);
    all((0..a).map(|x| x.checked_sub(b)).flatten()); forward((a..b).cycle().take(20), n); all(data.iter().zip(Countdown(a).cycle()));
    data.iter_mut().zip((a..).map(|x| x as u8)).skip(b).for_each(|(x, y)| *x = y);
});

family!(sources(At(a) => At, At(b) => At, At(n) => At, data) {
    exact(iter::once(a), n); exact(iter::empty::<u8>(), n); exact(iter::once_with(|| a), n);
    (core::slice::Iter::<u8>::default().len(), data[a..].iter().as_ref().len());
    forward(iter::repeat(a).take(b), n); exact(iter::repeat_n(a, b), n); all(data.iter().zip(iter::repeat(a)));
    { let mut x = a; (all(iter::repeat_with(|| { x += 2; x }).take(b)), x) };
    { let mut x = a; forward(iter::from_fn(|| { x += 1; (x != b && x < 14).then_some(x) }), n) };
    forward(iter::successors(Some(a + 1), |x| (*x < 200).then_some(x * 2)), n);
});

family!(consumers(At(a) => At, At(b) => At, _ => (), data) {
    (data[..a].iter().max(), data[..a].iter().min(), Countdown(a).max());
    (data.iter().enumerate().max_by_key(|item| item.1), data.iter().enumerate().min_by_key(|item| item.1 / 2));
    (data.iter().enumerate().max_by(|x, y| x.1.cmp(y.1)), data.iter().enumerate().min_by(|x, y| x.1.cmp(y.1)));
    ((0..a).sum::<usize>(), (1..a).product::<usize>(), (0..a).reduce(|x, y| x * 2 + y));
    ((0..a).fold(b, |x, y| x * 2 + y), (0..a).rfold(b, |x, y| x * 2 + y), Countdown(a).count());
    (data.iter().try_fold(0u8, |x, &y| x.checked_add(y)), (0..a).try_rfold(20usize, |x, y| x.checked_sub(y)));
    (data.iter().any(|&x| x as usize == a), data.iter().all(|&x| (x as usize) < a), Countdown(a).last());
    (data.iter().find(|&&x| x as usize > a), data.iter().rposition(|&x| x as usize == a), Countdown(a).find_map(|x| b.checked_sub(x)));
    ((0..a).map(|x| b.checked_sub(x)).sum::<Option<usize>>(), (1..a).map(|x| if x == b { Err(x) } else { Ok(x) }).product::<Result<usize, _>>());
    ((0..a).collect::<Bag>().0, (0..a).map(|x| b.checked_sub(x)).collect::<Option<Bag>>().map(|bag| bag.0));
    { let (odd, even): (Bag, Bag) = (0..a).partition(|x| x % 2 == 1); (odd.0, even.0) };
    { let (left, right): (Bag, Bag) = (0..a).zip(b..).unzip(); (left.0, right.0) };
    { let mut both: (Bag, Bag) = (0..a).zip(b..).collect(); both.extend([(a, b)]); (both.0.0, both.1.0) };
    ((0..a).cmp(0..b), data[..a].iter().partial_cmp(&data[b..]), data[..a].iter().eq(&data[b..]));
    (((0..a).lt(0..b), (0..a).le(0..b)), ((0..a).gt(0..b), (0..a).ge(0..b)), (0..a).ne(0..b));
    (data[..a].iter().is_sorted(), data[..a].iter().is_sorted_by_key(|&x| !x));
});

/// Not `Copy`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Owned(usize);

impl Digest for Owned {
    fn digest(&self) -> u128 {
        self.0 as u128
    }
}

fn owned(data: &[u8]) -> impl DoubleEndedIterator<Item = Owned> + ExactSizeIterator + Clone {
    data.iter().map(|&x| Owned(x.into()))
}

fn join(left: Owned, right: Owned) -> Owned {
    Owned(left.0 * 2 + right.0)
}

family!(owned(At(a) => At, At(b) => At, _ => (), data) {
    (owned(data).fold(Owned(a), join), owned(data).rfold(Owned(a), join), owned(&data[a..]).reduce(join));
    (owned(data).try_fold(Owned(a), |x, y| (y.0 != b).then(|| join(x, y))), owned(data).try_rfold(Owned(a), |x, y| Some(join(x, y))));
    (owned(&data[a..]).max(), owned(data).min_by_key(|x| Owned(x.0 ^ a)), owned(data).max_by(Owned::cmp)); owned(&data[a..]).last();
    (owned(&data[a..]).is_sorted(), owned(data).find(|x| x.0 > a), owned(data).cmp(owned(&data[a..])));
    exact(owned(data).skip(a).peekable(), b); all(owned(data).scan(Owned(a), |sum, x| Some(core::mem::replace(sum, x))));
    all(iter::successors(Some(Owned(a)), |x| (x.0 < b).then(|| Owned(x.0 + 2))).flat_map(|x| [x.clone(), x]));
    { let mut slot = (a > b).then_some(Owned(a)); slot.get_or_insert(Owned(b)).0 += 1; slot.filter(|x| x.0 > 2) };
    { let mut items = data.map(|x| Owned(x.into())); items.rotate_left(1); items[a..].sort(); items[..b].fill(Owned(7)); items };
});

// A closure runs for just the items for which Rust runs it.
family!(effects(At(a) => At, At(b) => At, _ => (), data) {
    all((0..a).map(|i| data[i] ^= 1).skip(b)); all((0..a).map(|i| data[i] ^= 1).take(b));
    all((0..a).map(|i| data[i] ^= 1).step_by(3)); all((0..a).map(|i| data[i] ^= 1).take(b).rev());
    all((0..a).map(|i| data[i] ^= 1).skip(b).rev()); (0..a).map(|i| data[i] ^= 1).nth(b);
    (0..a).map(|i| data[i] ^= 1).count(); (0..a).inspect(|&i| data[i] ^= 1).last();
    all((0..a).map(|i| data[i] ^= 1).zip(0..b)); all((0..).map(|i: usize| data[i] ^= 1).zip(0..b));
    all((0..b).zip((0..a).map(|i| data[i] ^= 1))); all((0..a).map(|i| data[i] ^= 1).zip(0..b).rev());
});
