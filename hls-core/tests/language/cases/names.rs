//! Modules, imports, shadowing and macros.

mod outer {
    pub const LEVEL: u64 = 1;
    const HIDDEN: u64 = 2;

    pub mod inner {
        pub use super::LEVEL as PARENT;
        pub(in super::super) const LEVEL: u64 = super::HIDDEN * 10;

        pub trait Twice {
            fn twice(self) -> u64;
        }

        impl Twice for u32 {
            fn twice(self) -> u64 {
                2 * self as u64
            }
        }
    }

    pub fn inner() -> u64 {
        self::inner::LEVEL
    }

    pub struct Meter(pub u64);

    impl Meter {
        fn read(&self) -> u64 {
            1
        }
    }

    #[derive(Clone, Copy)]
    pub enum Mode {
        Fast = 3,
        Slow,
    }
}

mod other {
    pub const HIDDEN: u64 = 300;
    pub use super::outer::Mode::{self as Speed, *};

    pub trait Read {
        fn read(&self) -> u64 {
            2
        }
    }

    impl Read for super::Meter {}
}

use other::*;
use outer::{
    inner::{self, Twice as _},
    *,
};

pub fn imports(a: u32, _: u32) -> u64 {
    use core::{f64::consts::PI, u8};
    let mode: Speed = if a > 3 { Fast } else { Speed::Slow };
    let named = match mode {
        Fast => 5,
        Slow => 6,
    };
    let limits = u8::MAX as u64 + u8::from(true) as u64 + std::u16::MAX as u64 + PI as u64;
    LEVEL
        + inner::PARENT
        + inner()
        + HIDDEN
        + a.twice()
        + mode as u64
        + named
        + Meter(0).read() * 10_000
        + limits
}

pub fn shadowing(a: u32, b: u32) -> u64 {
    let value = |x: u32| x + 1;
    let first = value(a);
    let second = {
        let early = value(b);
        fn value(x: u32) -> u32 {
            x * 3
        }
        let value = early + 1;
        value
    };
    struct Option(u32);
    impl Option {
        const fn get(&self) -> u32 {
            self.0
        }
    }
    let (u32, r#fn, größe) = (Option(a).get(), 2, 3);
    (first + second * 100 + u32 * r#fn + größe) as u64
}

macro_rules! maximum {
    ($only:expr $(,)?) => { $only };
    ($first:expr, $($rest:expr),+ $(,)?) => {{
        let a = $first;
        let b = maximum!($($rest),+);
        if a > b { a } else { b }
    }};
}

macro_rules! count {
    () => { 0 };
    ($head:tt $($tail:tt)*) => { 1 + count!($($tail)*) };
}

macro_rules! apply {
    ($place:expr; $($op:tt $value:expr),*) => { $($place $op $value;)* };
}

macro_rules! twice {
    ($value:expr) => {
        $value * 2
    };
}

pub fn expression_macros(a: u32, b: u32) -> u64 {
    let mut state = [maximum!(b, a + 1, 5,); count!(a => 'b += (c d))];
    apply!(state[1]; += 3, <<= 2, ^= twice!(a + b));
    (state[1] + state.len() as u32 * twice!(1 + 1)) as u64
}

pub fn hygiene(a: u32, b: u32) -> u64 {
    let mut sum = 0;
    let step = a;
    macro_rules! round {
        ($name:ident, $body:block) => {
            let $name = step;
            let b = 1000;
            'again: for _ in 0..2 {
                sum += b;
                $body
            }
        };
    }
    let step = 7;
    'again: for i in 0..3 {
        round!(own, {
            sum += own + step + b;
            if i == 1 {
                continue 'again;
            }
        });
        sum += own;
    }
    sum.into()
}

macro_rules! registers {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($field:ident: $ty:ty = $start:literal),* }) => {
        $(#[$meta])*
        $vis struct $name { $($field: $ty),* }

        impl $name {
            const START: Self = Self { $($field: $start),* };

            fn sum(&self) -> i64 {
                0 $(+ self.$field as i64)*
            }
        }
    };
}

registers! {
    /// Two fields.
    #[derive(Clone)]
    pub(crate) struct Bank { low: u8 = 3, high: i16 = -2 }
}

trait Width {
    fn width() -> u64;
}

macro_rules! widths {
    ($($ty:ty => [$($part:expr),*]);*) => {$(
        impl Width for $ty {
            fn width() -> u64 { <$ty>::BITS as u64 $(+ $part)* }
        }
    )*};
}

widths!(u8 => [1, 2]; i64 => []);

mod tools {
    macro_rules! pair {
        (type $ty:ty) => {
            ($ty, $ty)
        };
        (match $pattern:pat) => {
            ($pattern, _) | (_, $pattern)
        };
    }
    pub(crate) use pair;
}

pub fn item_macros(a: u32, b: u32) -> u64 {
    let pair: tools::pair!(type u32) = (a, b);
    let seen = matches!(pair, tools::pair!(match 1..=3 | 255) if a != 7,);
    Bank {
        low: a as u8,
        ..Bank::START.clone()
    }
    .sum() as u64
        ^ u8::width()
        ^ i64::width() << 8
        ^ (seen as u64) << 20
}

pub fn configured(a: u32, _: u32) -> u64 {
    struct Parts {
        #[cfg(any())]
        gone: u8,
        #[cfg_attr(all(), cfg(not(any())))]
        kept: u32,
    }
    enum Step {
        #[cfg(any())]
        Gone,
        Kept,
    }
    let parts = Parts {
        #[cfg(any())]
        gone: 1,
        kept: a,
    };
    let list = [
        #[cfg(all(test, any()))]
        5,
        6,
    ];
    #[cfg(any())]
    return 0;
    match parts.kept {
        #[cfg(any())]
        1 => 99,
        kept => (kept + list[0] + Step::Kept as u32).into(),
    }
}

pub fn items_hide_generic_parameters(_: u32, _: u32) -> u64 {
    fn hidden<T, const K: usize>() -> usize {
        let outer = K + size_of::<T>();
        {
            type T = u8;
            const K: usize = 900;
            outer + K + 100 * size_of::<T>()
        }
    }
    hidden::<u64, 1>() as u64
}

pub fn a_glob_passes_on_only_what_is_visible(_: u32, _: u32) -> u64 {
    mod outer {
        mod inner {
            pub(super) fn which() -> u64 {
                1
            }
            pub(super) trait Hidden: Sized {
                fn kind(self) -> u64 {
                    10
                }
            }
            impl Hidden for u8 {}
            pub fn other() {}
        }
        pub use inner::*;
    }
    fn which() -> u64 {
        2
    }
    trait Shown {
        fn kind(&self) -> u64 {
            20
        }
    }
    impl Shown for u8 {}
    {
        use outer::*;
        which() + 0u8.kind()
    }
}

pub fn a_glob_of_core_brings_no_helpers(a: u32, b: u32) -> u64 {
    const ANY: u64 = 99;
    const RADIX: u32 = 10;
    fn select(first: bool, a: u32, b: u32) -> u32 {
        if first { b } else { a }
    }
    mod filter {
        pub const TAPS: u64 = 3;
    }
    {
        use core::{array::*, cmp::*, f32::*, iter::*};
        ANY + filter::TAPS + (select(a < b, a, b) + max(a, RADIX)) as u64
    }
}

pub fn self_imports_no_function(_: u32, _: u32) -> u64 {
    mod outer {
        pub mod gain {
            pub const UNIT: u64 = 1;
        }
        pub fn gain() -> u64 {
            10
        }
    }
    fn gain() -> u64 {
        20
    }
    {
        use outer::gain::{self};
        gain() + gain::UNIT
    }
}

pub fn a_name_hides_a_trait_of_a_glob(a: u32, _: u32) -> u64 {
    mod traits {
        pub trait Near: Sized {
            fn which(self) -> u64 {
                1
            }
        }
        pub trait Far {
            fn which(&self) -> u64 {
                2
            }
        }
        impl Near for u32 {}
        impl Far for u32 {}
    }
    use traits::*;
    struct Near;
    a.which()
}

pub fn a_private_constructor_is_not_imported(a: u32, _: u32) -> u64 {
    mod even {
        pub struct Even(u32);
        pub fn new(x: u32) -> Even {
            Even(x & !1)
        }
        pub fn get(x: Even) -> u64 {
            x.0.into()
        }
    }
    use even::Even;
    fn Even(x: u32) -> Even {
        even::new(x)
    }
    even::get(Even(a))
}

pub fn configured_parameters(a: u32, b: u32) -> u64 {
    #[derive(Clone)]
    struct Holder<#[cfg(any())] Gone, T>(T);
    impl<#[cfg(any())] Gone: Missing, T: Into<u64>> Holder<T> {
        fn plus<#[cfg(any())] const M: u64, #[cfg(not(any()))] const N: u64>(self) -> u64 {
            self.0.into() + N
        }
    }
    let pick = |#[cfg(any())] a: Missing, #[cfg(any())] (b, _), #[cfg(not(any()))] c| a + b * c;
    Holder::<u32>(pick(3)).clone().plus::<5>()
}
