//! Impls inside bodies, which act everywhere.

trait Kind {
    fn kind(&self) -> u64 {
        1
    }
}

struct Tag<const N: u8>;

impl<const N: u8> Kind for Tag<N> {}

macro_rules! calls_a_later_macro {
    ($n:literal) => {
        own_kind!($n);
    };
}

macro_rules! own_kind {
    ($n:literal) => {
        impl Tag<$n> {
            fn kind(&self) -> u64 {
                2
            }
        }
    };
}

pub fn an_impl_in_a_later_function(_: u32, _: u32) -> u64 {
    struct Local;
    impl Local {}
    Tag::<0>.kind()
}

fn later() {
    own_kind!(0);
}

pub fn an_impl_in_a_later_block(a: u32, _: u32) -> u64 {
    struct Wide(u64);
    let (kind, wide) = (Tag::<1>.kind(), Wide::from(a));
    {
        own_kind!(1);
        impl From<u32> for Wide {
            fn from(value: u32) -> Self {
                Self(value.into())
            }
        }
    }
    kind + wide.0
}

pub fn impls_in_every_kind_of_body(_: u32, _: u32) -> u64 {
    let kinds = [
        Tag::<2>.kind(),
        Tag::<3>.kind(),
        Tag::<4>.kind(),
        Tag::<5>.kind(),
        Tag::<6>.kind(),
        Tag::<7>.kind(),
        Tag::<8>.kind(),
        Tag::<9>.kind(),
        Tag::<10>.kind(),
        Tag::<12>.kind(),
    ];
    kinds.iter().fold(0, |all, kind| 10 * all + kind) + Lengthy::default().0.len() as u64
}

#[rustfmt::skip]
const _: () = { { own_kind!(2); } };

#[rustfmt::skip]
const SUM: u8 = { own_kind!(3); 1 } + 1;

#[rustfmt::skip]
#[derive(Default)]
struct Lengthy([u8; { own_kind!(4); 1 }]);

#[rustfmt::skip]
fn holder() {
    const _: () = { own_kind!(5); };
    assert!({ own_kind!(6); true });
    macro_rules! local { () => { own_kind!(7); }; }
    fn inner() { local!(); }
    Vec::<u8>::new().retain(|_| { own_kind!(8); true });
}

fn indirect() {
    calls_a_later_macro!(9);
}

macro_rules! function {
    ($($body:tt)*) => { fn written() { $($body)* } };
}

function!(own_kind!(10););

use own_kind as renamed;

fn by_another_name() {
    renamed!(12);
}

#[rustfmt::skip]
pub fn an_impl_that_cfg_removes(a: u32, _: u32) -> u64 {
    #[cfg(any())]
    { own_kind!(11); }
    match a {
        #[cfg(any())]
        0 => { own_kind!(11); 0 }
        _ => Tag::<11>.kind(),
    }
}

#[rustfmt::skip]
pub fn blocks_from_one_macro_stay_apart(_: u32, _: u32) -> u64 {
    macro_rules! asked {
        () => {{ struct S; impl S { fn get() -> u64 { let it = answer!(); it } } S::get() }};
    }
    let first = { macro_rules! answer { () => { 1 }; } asked!() + asked!() };
    let second = { macro_rules! answer { () => { 30 }; } asked!() };
    first + second
}

pub fn a_later_impl_makes_a_capture_copy(a: u32, b: u32) -> u64 {
    #[derive(Clone)]
    struct Late(u32);
    fn elsewhere() {
        impl Copy for Late {}
    }
    let mut value = Late(a);
    (|| {
        value.0 = b;
        value
    })();
    value.0.into()
}

#[rustfmt::skip]
pub fn blocks_that_read_alike_stay_apart(_: u32, _: u32) -> u64 {
    macro_rules! product { ($a:expr, $b:expr) => {{ const X: u32 = $a * $b; X }}; }
    macro_rules! here { () => {{ const L: u32 = line!(); L }}; }
    macro_rules! both {
        ($($t:tt)*) => { pair(|| product!($($t)* * 3 + 1, 2), product!($($t)*, 3 + 1 * 2)) };
    }
    fn pair(late: impl Fn() -> u32, early: u32) -> u32 { late() * 1000 + early }
    let lines = pair(|| here!(),
        here!());
    u64::from(both!(2)) * 1_000_000 + u64::from(lines)
}
