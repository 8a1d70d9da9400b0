//! Impls whose methods disagree, so that the result shows which of them was called.

use core::cell::Cell;
use core::cmp::{Ordering, Reverse};
use core::ops::{AddAssign, Deref, DerefMut, Index, IndexMut, Range};

/// Shows the first to readers, and the second to writers.
struct Banks<T>(T, T);

impl<T> Deref for Banks<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Banks<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

impl<T> Index<()> for Banks<T> {
    type Output = T;
    fn index(&self, _: ()) -> &T {
        self
    }
}

impl<T> IndexMut<()> for Banks<T> {
    fn index_mut(&mut self, _: ()) -> &mut T {
        self
    }
}

fn double(number: &mut u32) {
    *number *= 2;
}

pub fn a_reborrow_takes_the_mutable_form(mut a: u32, mut b: u32) -> u64 {
    let mut banks = Banks(&mut a, &mut b);
    double(*banks);
    double(banks[()]);
    banks.add_assign(3);
    let named: &mut u32 = *banks;
    *named += 1;
    (a * 10_000 + b).into()
}

pub fn a_call_of_fn_mut_takes_the_mutable_form(a: u32, b: u32) -> u64 {
    fn mutable(mut banks: Banks<impl FnMut() -> u32>) -> u32 {
        (*banks)() + banks[()]()
    }
    fn shared(banks: Banks<impl Fn() -> u32>) -> u32 {
        (*banks)()
    }
    let giving = |number: u32| move || number;
    let banks = || Banks(giving(a), giving(b));
    (mutable(banks()) * 10_000 + shared(banks())).into()
}

#[derive(Copy)]
struct Aging(u32);

impl Clone for Aging {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
    fn clone_from(&mut self, source: &Self) {
        self.0 = self.0 * 2 + source.0;
    }
}

pub fn containers_pass_clone_from_on(a: u32, b: u32) -> u64 {
    let nested = |n: u32| {
        (n != 7).then_some([if n & 1 == 0 {
            Ok(Reverse(Aging(n)))
        } else {
            Err(Aging(n))
        }])
    };
    let mut target = nested(a);
    target.clone_from(&nested(b));
    let cloned = target.map_or(0, |[Ok(Reverse(it)) | Err(it)]| it.0);
    (cloned * 10_000 + Cell::new(Aging(a)).clone().get().0).into()
}

#[derive(Clone, Copy, Eq)]
struct Odd(u32);

impl PartialEq for Odd {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
    fn ne(&self, other: &Self) -> bool {
        self.0 % 2 != other.0 % 2
    }
}

impl PartialOrd for Odd {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(&other.0)
    }
    fn lt(&self, other: &Self) -> bool {
        self.0 % 3 < other.0 % 3
    }
    fn le(&self, other: &Self) -> bool {
        self.0 % 4 <= other.0 % 4
    }
    fn gt(&self, other: &Self) -> bool {
        self.0 % 5 > other.0 % 5
    }
    fn ge(&self, other: &Self) -> bool {
        self.0 % 6 >= other.0 % 6
    }
}

impl Ord for Odd {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 % 2 < other.0 % 2 {
            Ordering::Less
        } else {
            Ordering::Greater
        }
    }
}

fn relations<T: PartialOrd>(a: T, b: T) -> u64 {
    let all = [a == b, a != b, a < b, a <= b, a > b, a >= b];
    all.iter()
        .fold(0, |bits, &holds| bits * 2 + u64::from(holds))
}

pub fn containers_pass_relations_on(a: u32, b: u32) -> u64 {
    let (mut a, mut b) = (Odd(a), Odd(b));
    let all = [
        relations(&a, &b),
        relations(&mut a, &mut b),
        relations((1, a), (1, b)),
        relations((a, 1), (b, 2)),
        relations(Reverse(a), Reverse(b)),
        relations(Cell::new(a), Cell::new(b)),
        relations(Some(a), Some(b)),
        relations([a], [b]),
    ];
    all.iter().fold(0, |bits, six| bits << 6 | six)
}

pub fn ties_of_an_order_that_is_never_equal(a: u32, b: u32) -> u64 {
    let items = [Odd(a), Odd(b)];
    (items.iter().max().unwrap().0 * 10_000 + items.iter().min().unwrap().0).into()
}

/// Notes each call in the log.
struct Logged<'a>(Range<u32>, &'a Cell<u64>);

impl Logged<'_> {
    fn note(&mut self, call: usize) -> &mut Range<u32> {
        self.1.set(self.1.get().rotate_left(5) ^ call as u64);
        &mut self.0
    }
}

impl Iterator for Logged<'_> {
    type Item = u32;
    fn next(&mut self) -> Option<u32> {
        self.note(1).next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
    fn nth(&mut self, n: usize) -> Option<u32> {
        self.note(8 + n).nth(n)
    }
    fn fold<B, F: FnMut(B, u32) -> B>(mut self, init: B, f: F) -> B {
        self.note(2).fold(init, f)
    }
}

impl DoubleEndedIterator for Logged<'_> {
    fn next_back(&mut self) -> Option<u32> {
        self.note(3).next_back()
    }
    fn nth_back(&mut self, n: usize) -> Option<u32> {
        self.note(16 + n).nth_back(n)
    }
    fn rfold<B, F: FnMut(B, u32) -> B>(mut self, init: B, f: F) -> B {
        self.note(4).rfold(init, f)
    }
}

impl ExactSizeIterator for Logged<'_> {}

pub fn adaptors_call_an_iterators_own_methods(a: u32, b: u32) -> u64 {
    let (log, n) = (Cell::new(0), b as usize % 4);
    let items = || Logged(0..a % 8, &log);
    let mut total = items().map(|item| item + 1).sum::<u32>() + items().rev().sum::<u32>();
    for item in items().skip(n) {
        total += item;
    }
    total += items().step_by(2).max().unwrap_or(9);
    total += items().take(n).next_back().unwrap_or(9);
    total += items().zip(0..2).next_back().map_or(9, |pair| pair.0);
    log.get() ^ u64::from(total)
}

/// Knows its `len`, but gives no `size_hint`.
struct Unhinted(Range<u32>);

impl Iterator for Unhinted {
    type Item = u32;
    fn next(&mut self) -> Option<u32> {
        self.0.next()
    }
}

impl DoubleEndedIterator for Unhinted {
    fn next_back(&mut self) -> Option<u32> {
        self.0.next_back()
    }
}

impl ExactSizeIterator for Unhinted {
    fn len(&self) -> usize {
        self.0.len()
    }
}

pub fn adaptors_call_an_iterators_own_len(a: u32, b: u32) -> u64 {
    let last = Unhinted(0..a % 9)
        .take(b as usize)
        .next_back()
        .unwrap_or(77);
    u64::from(last) * 100 + Unhinted(0..a % 9).inspect(|_| ()).fuse().len() as u64
}

pub fn a_derived_eq_compares_scalars_first(a: u32, b: u32) -> u64 {
    struct Counted<'a>(&'a core::cell::Cell<u64>);
    impl PartialEq for Counted<'_> {
        fn eq(&self, _: &Self) -> bool {
            self.0.replace(self.0.get() + 1) < 9
        }
    }
    #[derive(PartialEq)]
    struct Record<'a>(Counted<'a>, usize, &'a u32);
    let calls = core::cell::Cell::new(0);
    let same = Record(Counted(&calls), 0, &a) == Record(Counted(&calls), b as usize, &b);
    calls.get() * 2 + u64::from(same)
}

pub fn a_derived_clone_sees_no_later_copy(a: u32, b: u32) -> u64 {
    #[derive(Copy)]
    struct Aging(u32);
    impl Clone for Aging {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }
    #[derive(Clone, Copy)]
    struct Together(Aging);
    macro_rules! apart {
        ($(#[$first:meta])* $name:ident) => { $(#[$first])* #[derive(Copy)] struct $name(Aging); };
    }
    apart!(#[derive(Clone)] Apart);
    (Together(Aging(a)).clone().0.0 * 2 + Apart(Aging(b)).clone().0.0).into()
}
