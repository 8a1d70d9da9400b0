//! What macros match, and the literals that they stand for.

fn digest(text: &str) -> u64 {
    let mix = |all: u64, byte| all.rotate_left(7) ^ u64::from(byte);
    text.bytes().fold(0, mix)
}

macro_rules! literal {
    (large) => {
        5_000_000_000
    };
    (word) => {
        "abc"
    };
    (line) => {
        line!()
    };
    (name $ty:ty) => {
        stringify!($ty)
    };
}

pub fn casts_reach_through_macros(a: u32, _: u32) -> u64 {
    literal!(large) as u64 + (const { -6_000_000_000 }) as i64 as u64 % 1000 + a as u64
}

pub fn concatenated_literals(_: u32, _: u32) -> u64 {
    digest(concat!("a", 'b', 0x10, 1u8, -2, 1_0.5e1f32, true))
        ^ digest(concat!(literal!(word), literal!(line), literal!(name u8)))
        ^ u64::from(literal!(line))
}

macro_rules! checked {
    ($holds:expr) => {
        assert!($holds, concat!(stringify!($holds), " in {}"), file!())
    };
}

macro_rules! kind {
    (0) => {
        1
    };
    ($name:ident) => {
        2
    };
    ({ $($within:tt)* }) => {
        5
    };
    ($only:tt) => {
        3
    };
    ($($many:tt)*) => {
        4
    };
}

macro_rules! kinds {
    ($e:expr, $f:expr, $p:pat, $t:path, $b:block, $s:stmt, $i:item) => {
        [
            kind!($e),
            kind!($f),
            kind!($p),
            kind!($t),
            kind!($b),
            kind!($s),
            kind!($i),
        ]
    };
}

pub fn fragments_are_passed_on_whole(a: u32, _: u32) -> u64 {
    checked!(a + 1 > 0);
    let kinds = kinds!(0, a, Some(_), u8::MAX, {}, let x = 1, struct S;);
    kinds.iter().fold(0, |all, kind| all * 10 + kind)
}

macro_rules! apply {
    ($maker:path, $name:ident) => {
        $maker! { $name }
    };
}

macro_rules! seven {
    ($name:ident) => {
        const $name: u32 = 7;
    };
}

apply!(seven, SEVEN);

pub fn fragments_keep_their_shape(a: u32, b: u32) -> u64 {
    macro_rules! pick {
        ($value:expr, $pattern:pat) => {
            match &$value {
                &$pattern => 1,
                _ => 0,
            }
        };
    }
    macro_rules! each {
        ($($step:expr),*) => { $($step)* };
    }
    macro_rules! statements {
        ($first:stmt, $name:ident $body:block, $then:block) => {
            fn $name() -> u64 $body;
            $first;
            if $name() > 1 $then else $then
            $then *&mut 0 = 1;
            match $name() { 3 => $then _ => $then }
        };
    }
    statements!(let mut total = pick!(a, 1 | SEVEN | 200), three { 3 }, { total += three() });
    each!(
        { total += 2 },
        if b > 2 {
            total *= 3
        },
        { total += 5 }
    );
    total
}

pub fn a_repetition_leaves_what_follows_it(_: u32, _: u32) -> u64 {
    macro_rules! rule {
        ($(x)* x y) => {
            1
        };
        ($($any:tt)*) => {
            2
        };
    }
    rule!(x x y) * 10 + rule!(y)
}

struct Gauge;

trait Level {
    fn level(&self) -> u64 {
        1
    }
}

impl Level for Gauge {}

macro_rules! own_level {
    () => {
        impl Gauge {
            fn level(&self) -> u64 {
                2
            }
        }
    };
}

fn never_called() {
    own_level!();
}

pub fn an_impl_from_a_macro_in_another_function(_: u32, _: u32) -> u64 {
    Gauge.level()
}

#[rustfmt::skip]
pub fn tokens_are_matched_whole(a: u32, _: u32) -> u64 {
    macro_rules! kind {
        (.. $($rest:tt)*) => { 1 };
        (<< $x:tt) => { 2 };
        (=$($rest:tt)*) => { 3 };
        (type) => { 4 };
        ('a $($x:literal)&&+) => { 5 };
        ($one:tt) => { 6 };
        ($($x:literal)+=* !) => { 7 };
        (@ $x:expr_2021) => { 9 };
        (# $x:vis) => { 0 };
        ($($rest:tt)*) => { 8 };
    }
    macro_rules! private { ($v:vis x) => { kind!(# $v) }; }
    macro_rules! raw { () => { kind!(r#type) }; }
    let kinds = [
        kind!(..1), kind!(..=1), kind!(<< 1), kind!(< < 1), kind!(= 1), kind!(== 1), kind!(type),
        raw!(), kind!('a 1 && 2), kind!('a 1 & & 2), kind!(<-), kind!(@ const { 1 }),
        kind!(1 += 2 !), kind!(#), private!(x),
    ];
    kinds.iter().fold(a.into(), |all, kind| all * 10 + kind)
}

#[rustfmt::skip]
pub fn fragments_keep_their_kind(a: u32, _: u32) -> u64 {
    macro_rules! kind {
        ($x:literal) => { 1 };
        ($x:ty) => { 2 };
        ($x:expr) => { 3 };
        ($x:pat) => { 4 };
    }
    macro_rules! is_expression { ($x:expr) => { 1 }; ($x:tt) => { 0 }; }
    macro_rules! pass {
        ($e:expr, $t:ty, $p:pat, $q:path) => {
            [kind!($e), kind!($t), kind!($p), is_expression!($t), is_expression!($q), kind!($q)]
        };
    }
    pass!(a, u8, 3, u8).iter().fold(a.into(), |all, kind| all * 10 + kind)
}

mod lending {
    macro_rules! number { () => { 1 }; }
    mod lender {
        #![macro_use]
        macro_rules! number { () => { 2 }; }
    }
    macro_rules! items {
        ($v:vis $name:ident) => {
            #[derive(Clone)] $v struct $name($v u64);
            impl $name { $v const ONE: u64 = 1; #[inline] $v fn get(&self) -> u64 { $v fn id(x: u64) -> u64 { x } id(self.0) } }
        };
    }
    items!(Private);
    pub fn number() -> u64 {
        Private(number!()).get() + Private::ONE
    }
}

pub fn a_module_lends_its_macros(_: u32, _: u32) -> u64 {
    lending::number()
}

#[rustfmt::skip]
pub fn a_call_that_ends_a_block_is_an_expression(a: u32, b: u32) -> u64 {
    macro_rules! twice { ($e:expr) => { $e * 2 }; }
    macro_rules! less { ($($t:tt)*) => { $($t)* - 1 }; }
    macro_rules! statements { () => { let x = 1; x }; }
    macro_rules! passed_on { () => { statements!() }; }
    let all = [
        { twice!(if a > 1 { a } else { 0 }) },
        { twice!(match a { 0 => 1, _ => b }) },
        { twice![loop { break b; }] },
        { twice!({ a }) },
        { less!({ a + 1 }) },
        { passed_on! {} },
    ];
    all.iter().fold(0, |all, &one| 31 * all + u64::from(one))
}
