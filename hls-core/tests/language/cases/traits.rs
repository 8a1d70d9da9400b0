//! Generics, traits, associated items, operators and derives.

use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ops::{Add, AddAssign, Deref, DerefMut, Index, IndexMut, Mul, Neg, Sub as Minus};

trait Number: Copy + Default + PartialOrd + Add<Output = Self> + Mul<Output = Self> {
    const MAX: Self;
    type Wide: From<Self> + Into<u64> + AddAssign + Default;
    fn count_ones(self) -> u32 {
        99
    }
}

impl Number for u8 {
    const MAX: u8 = 10;
    type Wide = u16;
}

impl Number for u32 {
    const MAX: u32 = 20;
    type Wide = u64;
    fn count_ones(self) -> u32 {
        self.count_ones() + 1
    }
}

fn capped_sum<T: Number>(values: &[T]) -> u64 {
    let mut sum = T::Wide::default();
    for &value in values {
        sum += if value > T::MAX { T::MAX } else { value }.into();
    }
    sum.into() + u64::from(values[0].count_ones())
}

pub fn bounds_hide_inherent_members(a: u32, b: u32) -> u64 {
    capped_sum(&[a as u8, 3]) * 1000 + capped_sum(&[a, b])
}

fn dot<T, const N: usize>(x: [T; N], y: [T; N]) -> T
where
    T: Copy + core::iter::Sum<T>,
    for<'a> &'a T: Mul<&'a T, Output = T>,
{
    x.iter().zip(&y).map(|(x, y)| x * y).sum()
}

fn widest<I>(items: I) -> u64
where
    I: IntoIterator,
    I::Item: Into<u64> + Ord,
{
    items.into_iter().max().map_or(0, Into::into)
}

fn scaled(by: impl Into<u64>, items: impl Iterator<Item = u32> + Clone) -> u64 {
    by.into() * items.clone().count() as u64 + items.map(u64::from).sum::<u64>()
}

fn length<B: AsRef<[u8]> + ?Sized>(bytes: &B) -> u64 {
    bytes.as_ref().len() as u64
}

pub fn where_clauses(a: u32, b: u32) -> u64 {
    dot::<u32, 2>([a, b], [3, a]) as u64
        + widest([a as u8, b as u8])
        + widest(0..(a & 3) as u16)
        + scaled(3u8, 0..b & 7)
        + length(b"abc")
        + length("ab")
}

fn evens(limit: u32) -> impl DoubleEndedIterator<Item = u32> {
    (0..limit).filter(|x| x % 2 == 0)
}

fn adder(by: u32) -> impl Fn(u32) -> u32 + Copy {
    move |x| x + by
}

fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |x| g(f(x))
}

fn neighbours<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, impl Into<u64>)> + '_ {
    items.iter().enumerate().map(|(at, item)| (*item, at as u8))
}

trait Source {
    fn items(&self) -> impl Iterator<Item = u32>;
    fn total(&self) -> u32 {
        self.items().sum()
    }
}

impl Source for u32 {
    fn items(&self) -> impl Iterator<Item = u32> {
        (0..3).map(|i| *self >> i)
    }
}

pub fn opaque_results(a: u32, b: u32) -> u64 {
    let add = adder(b);
    let mut sum = compose(compose(add, add), u64::from)(a) + a.total() as u64;
    for x in evens(a & 15).rev().map(add) {
        sum = sum * 3 + x as u64;
    }
    sum + neighbours(&[a, b])
        .map(|(x, at)| x as u64 * at.into())
        .sum::<u64>()
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Matrix<T, const R: usize, const C: usize = R>([[T; C]; R]);

impl<T, const R: usize, const C: usize> Index<(usize, usize)> for Matrix<T, R, C> {
    type Output = T;
    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.0[row][column]
    }
}

impl<T, const R: usize, const C: usize> IndexMut<(usize, usize)> for Matrix<T, R, C> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Self::Output {
        &mut self.0[row][column]
    }
}

impl<T: Number, const R: usize, const K: usize, const C: usize> Mul<Matrix<T, K, C>>
    for Matrix<T, R, K>
{
    type Output = Matrix<T, R, C>;
    fn mul(self, other: Matrix<T, K, C>) -> Self::Output {
        let mut product = Matrix([[T::default(); C]; R]);
        for (row, column) in (0..R).flat_map(|row| (0..C).map(move |column| (row, column))) {
            product[(row, column)] = (0..K).fold(T::default(), |sum, k| {
                sum + self[(row, k)] * other[(k, column)]
            });
        }
        product
    }
}

impl<T, const N: usize> Matrix<T, N> {
    const CELLS: usize = N * N;
}

struct Shift<const BY: i8, const LEFT: bool>;

impl<const BY: i8, const LEFT: bool> Shift<BY, LEFT> {
    fn apply(x: i64) -> i64 {
        const { assert!(BY < 8) };
        if LEFT { x << BY.abs() } else { x + BY as i64 }
    }
}

pub fn const_generics(a: u32, b: u32) -> u64 {
    const TWO: usize = 2;
    let mut product: Matrix<_, TWO> =
        Matrix([[a, b, 1], [2, 3, a]]) * Matrix::<u32, { TWO + 1 }, 2>([[1, 2]; 3]);
    product[(1, 0)] += Matrix::<u8, 3>::CELLS as u32;
    (product[(1, 0)] + product[(0, 1)]) as u64
        + Shift::<-2, true>::apply(Shift::<{ -1 }, false>::apply(a as i64 + 1)) as u64
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    x: i32,
    y: i32,
}

impl Minus for Point {
    type Output = Self;
    fn sub(self, Self { x, y }: Self) -> Self {
        Self {
            x: self.x - x,
            y: self.y - y,
        }
    }
}

impl Minus<&Point> for &Point {
    type Output = i32;
    fn sub(self, other: &Point) -> i32 {
        (*self - *other).x
    }
}

impl Mul<i32> for Point {
    type Output = Point;
    fn mul(self, by: i32) -> Point {
        Point {
            x: self.x * by,
            ..self
        }
    }
}

impl Mul<Point> for i32 {
    type Output = Point;
    fn mul(self, point: Point) -> Point {
        Point {
            y: self * point.y,
            ..point
        }
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::default() - self
    }
}

impl<T: Into<i32>> AddAssign<T> for Point {
    fn add_assign(&mut self, by: T) {
        self.x += by.into();
    }
}

impl PartialEq<i32> for Point {
    fn eq(&self, other: &i32) -> bool {
        self.x == *other
    }
}

impl core::iter::Sum for Point {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::default(), |sum, point| sum - -point)
    }
}

pub fn operator_impls(a: u32, b: u32) -> u64 {
    let p = Point {
        y: b as i32,
        x: a as i32,
    };
    let mut q = (3 * p - -p * 2).max(p);
    q += 5u8;
    let sum: Point = [p, q, (2 * p).min(q)].into_iter().sum();
    (sum.x + sum.y * 7 + (&q - &p) + (p == 7) as i32 + (p != q) as i32) as u64
}

struct Counted<T> {
    inner: T,
    writes: u32,
}

impl<T> Deref for Counted<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for Counted<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.writes += 1;
        &mut self.inner
    }
}

fn last(values: &[u32; 3]) -> u32 {
    values[2]
}

pub fn deref_impls(a: u32, b: u32) -> u64 {
    let mut array = Counted {
        inner: [a, b, 3],
        writes: 0,
    };
    let mut point = Counted {
        inner: Point::default(),
        writes: 0,
    };
    array[0] = array[1] + array.len() as u32;
    array.reverse();
    array[1..][0] += 1;
    point.x = last(&array) as i32;
    *point += 2;
    let Point { ref mut y, .. } = *point;
    *y = 4;
    (array.iter().sum::<u32>() + array.writes * 10_000 + point.writes * 100_000) as u64
        + (point.x + point.y) as u64
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
enum Token<T> {
    Number(T, bool) = 9,
    #[default]
    End = 4,
    Pair {
        r#type: u8,
        right: [T; 2],
    } = 1 << 1,
}

#[derive(Clone, Default, PartialEq, PartialOrd)]
struct Tagged<U, T = u8>(T, PhantomData<U>);

fn token(x: u32) -> Token<u16> {
    match x % 3 {
        0 => Token::Number(x as u16, x > 5),
        1 => Token::default(),
        _ => Token::Pair {
            r#type: 1,
            right: [2, x as u16],
        },
    }
}

pub fn derives(a: u32, b: u32) -> u64 {
    let (x, y) = (token(a), token(b).clone());
    let tagged = Tagged::<()>(a as u8, PhantomData).clone() > Tagged::default();
    let order = match x.cmp(&y).then(a.cmp(&b).reverse()) {
        Ordering::Less => 1,
        Ordering::Equal => 2,
        Ordering::Greater => 3,
    };
    order
        + 4 * (x == y) as u64
        + 8 * (x <= y) as u64
        + 16 * tagged as u64
        + 32 * <(u8, bool)>::default().0 as u64
}

struct Lfsr(u16, u8);

impl Iterator for Lfsr {
    type Item = u16;
    fn next(&mut self) -> Option<Self::Item> {
        self.1 = self.1.checked_sub(1)?;
        self.0 = self.0 >> 1 ^ (self.0 & 1) * 0xB400;
        Some(self.0)
    }
}

struct Bag<const N: usize>([u32; N], usize);

impl<const N: usize> FromIterator<u32> for Bag<N> {
    fn from_iter<I: IntoIterator<Item = u32>>(items: I) -> Self {
        let mut bag = Self([0; N], 0);
        for item in items.into_iter().take(N) {
            bag.0[bag.1] = item;
            bag.1 += 1;
        }
        bag
    }
}

impl<'a, const N: usize> IntoIterator for &'a Bag<N> {
    type Item = &'a u32;
    type IntoIter = core::slice::Iter<'a, u32>;
    fn into_iter(self) -> Self::IntoIter {
        self.0[..self.1].iter()
    }
}

trait Mixing: Iterator<Item = u32> + Sized {
    fn mix(self) -> u64 {
        self.fold(0, |hash, x| hash * 31 + u64::from(x))
    }
}

impl<I: Iterator<Item = u32>> Mixing for I {}

pub fn own_iterators(a: u32, b: u32) -> u64 {
    let mut source = Lfsr(a as u16, b as u8 % 7);
    let bag: Bag<4> = source.by_ref().map(u32::from).collect();
    let mut sum = source.count() as u64;
    for item in &bag {
        sum += *item as u64;
    }
    sum + (&bag).into_iter().copied().mix()
}

trait Describe {
    fn rank(&self) -> u64;
}

trait ByValue {
    fn rank(self) -> u64;
}

struct Plain;
#[derive(Clone, Copy)]
struct Both;

impl Plain {
    fn rank(&mut self) -> u64 {
        1
    }
}

impl Describe for Plain {
    fn rank(&self) -> u64 {
        2
    }
}

impl Describe for Both {
    fn rank(&self) -> u64 {
        3
    }
}

impl ByValue for Both {
    fn rank(self) -> u64 {
        4
    }
}

impl<F: Fn() -> u64> Describe for (F,) {
    fn rank(&self) -> u64 {
        (self.0)()
    }
}

pub fn method_order(a: u32, _: u32) -> u64 {
    let ranks = [
        Plain.rank(),
        (&mut Plain).rank(),
        Plain::rank(&mut Plain),
        Both.rank(),
        (&Both).rank(),
        <Both as Describe>::rank(&Both),
        Describe::rank(&(|| a as u64,)),
    ];
    ranks.iter().fold(0, |sum, rank| sum * 10 + rank)
}

trait Field: Sized {
    const ORDER: u32;
    const HALF: u32 = Self::ORDER / 2;
    type Digits<T>: AsRef<[T]>;
    fn digits<T: Copy>(x: T) -> Self::Digits<T>;
}

enum Small {}

impl Field for Small {
    const ORDER: u32 = 17;
    type Digits<T> = [T; 2];
    fn digits<T: Copy>(x: T) -> [T; 2] {
        [x; 2]
    }
}

struct Element<F: Field>(u32, PhantomData<F>);

impl<F: Field> From<u32> for Element<F> {
    fn from(x: u32) -> Self {
        Element(
            x % F::ORDER + <F as Field>::HALF + F::digits(x).as_ref()[1],
            PhantomData,
        )
    }
}

pub fn associated_items(a: u32, _: u32) -> u64 {
    let element: Element<Small> = a.into();
    element.0 as u64 + [0u8; Small::HALF as usize].len() as u64
}

trait Measured {
    fn by_value(self) -> usize;
}

impl<T: Copy> Measured for T {
    fn by_value(self) -> usize {
        size_of::<T>()
    }
}

trait Kind {
    fn kind(&self) -> usize;
}

impl<T> Kind for T {
    fn kind(&self) -> usize {
        size_of::<T>()
    }
}

impl Kind for [u8] {
    fn kind(&self) -> usize {
        3
    }
}

pub fn copy_and_sized_choose_impls(_: u32, _: u32) -> u64 {
    struct Owned(u8);
    let marker = core::marker::PhantomData::<Owned>;
    let copies = (Owned(1), 2u8).by_value() + 10 * (marker, 1u16).by_value();
    (copies + 100 * "abc".kind() + 10_000 * b"a"[..].kind()) as u64
}

struct Sum(u64);

impl core::hash::Hasher for Sum {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |all, &it| all * 3 + it as u64);
    }
}

pub fn hash_as_a_bound(a: u32, b: u32) -> u64 {
    fn hashed<T: core::hash::Hash>(value: T) -> u64 {
        let mut sum = Sum(0);
        value.hash(&mut sum);
        sum.0
    }
    hashed((a, b))
}

pub fn discriminants_of_128_bits(_: u32, _: u32) -> u64 {
    #[derive(PartialEq, PartialOrd)]
    #[repr(u128)]
    enum Far {
        High = u128::MAX,
        Low = 1,
    }
    (Far::High > Far::Low).into()
}

pub fn items_that_are_gone_are_not_cloned(a: u32, _: u32) -> u64 {
    struct Counted<'a>(&'a core::cell::Cell<u64>);
    impl Clone for Counted<'_> {
        fn clone(&self) -> Self {
            self.0.set(self.0.get() + 1);
            Self(self.0)
        }
    }
    let clones = core::cell::Cell::new(0);
    let mut items = [(); 3].map(|()| Counted(&clones)).into_iter();
    items.nth(a as usize);
    items.clone().len() as u64 * 10 + clones.get()
}

pub fn a_discriminant_names_others(a: u32, _: u32) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(u8)]
    enum Access {
        Later = Self::Last as u8 + 10,
        Read = 1,
        Write,
        Both = Self::Read as u8 | Access::Write as u8,
        Last,
    }
    use Access::*;
    [Later, Read, Write, Both, Last][a as usize % 5] as u64 * 10 + Last as u64
}
