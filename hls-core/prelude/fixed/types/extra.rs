//! Numbers of fractional bits, as types.

#[derive(Clone, Copy, Hash)]
struct Count<const N: u32>;

pub trait Unsigned: Copy {
    const U32: u32;
    const I32: i32 = Self::U32 as i32;
    const USIZE: usize = Self::U32 as usize;
}

impl<const N: u32> Unsigned for Count<N> {
    const U32: u32 = N;
}

trait Plus<Other> {
    type __Sum: Copy;
    type __Diff: Copy;
}

/// The trait solver knows these two names, and puts the result for `A`.
impl<const A: u32, const B: u32> Plus<Count<B>> for Count<A> {
    type __Sum = Count<A>;
    type __Diff = Count<A>;
}

pub type Sum<A, B> = <A as Plus<B>>::__Sum;
pub type Diff<A, B> = <A as Plus<B>>::__Diff;

/// The width of an array of bytes.
trait Width {
    type Count: Copy;
}

impl Width for [u8; 1] {
    type Count = U8;
}

impl Width for [u8; 2] {
    type Count = U16;
}

impl Width for [u8; 4] {
    type Count = U32;
}

impl Width for [u8; 8] {
    type Count = U64;
}

impl Width for [u8; 16] {
    type Count = U128;
}

pub use self::Unsigned as LeEqU8;
pub use self::Unsigned as LeEqU16;
pub use self::Unsigned as LeEqU32;
pub use self::Unsigned as LeEqU64;
pub use self::Unsigned as LeEqU128;

pub type U0 = Count<0>;
pub type U1 = Count<1>;
pub type U2 = Count<2>;
pub type U3 = Count<3>;
pub type U4 = Count<4>;
pub type U5 = Count<5>;
pub type U6 = Count<6>;
pub type U7 = Count<7>;
pub type U8 = Count<8>;
pub type U9 = Count<9>;
pub type U10 = Count<10>;
pub type U11 = Count<11>;
pub type U12 = Count<12>;
pub type U13 = Count<13>;
pub type U14 = Count<14>;
pub type U15 = Count<15>;
pub type U16 = Count<16>;
pub type U17 = Count<17>;
pub type U18 = Count<18>;
pub type U19 = Count<19>;
pub type U20 = Count<20>;
pub type U21 = Count<21>;
pub type U22 = Count<22>;
pub type U23 = Count<23>;
pub type U24 = Count<24>;
pub type U25 = Count<25>;
pub type U26 = Count<26>;
pub type U27 = Count<27>;
pub type U28 = Count<28>;
pub type U29 = Count<29>;
pub type U30 = Count<30>;
pub type U31 = Count<31>;
pub type U32 = Count<32>;
pub type U33 = Count<33>;
pub type U34 = Count<34>;
pub type U35 = Count<35>;
pub type U36 = Count<36>;
pub type U37 = Count<37>;
pub type U38 = Count<38>;
pub type U39 = Count<39>;
pub type U40 = Count<40>;
pub type U41 = Count<41>;
pub type U42 = Count<42>;
pub type U43 = Count<43>;
pub type U44 = Count<44>;
pub type U45 = Count<45>;
pub type U46 = Count<46>;
pub type U47 = Count<47>;
pub type U48 = Count<48>;
pub type U49 = Count<49>;
pub type U50 = Count<50>;
pub type U51 = Count<51>;
pub type U52 = Count<52>;
pub type U53 = Count<53>;
pub type U54 = Count<54>;
pub type U55 = Count<55>;
pub type U56 = Count<56>;
pub type U57 = Count<57>;
pub type U58 = Count<58>;
pub type U59 = Count<59>;
pub type U60 = Count<60>;
pub type U61 = Count<61>;
pub type U62 = Count<62>;
pub type U63 = Count<63>;
pub type U64 = Count<64>;
pub type U65 = Count<65>;
pub type U66 = Count<66>;
pub type U67 = Count<67>;
pub type U68 = Count<68>;
pub type U69 = Count<69>;
pub type U70 = Count<70>;
pub type U71 = Count<71>;
pub type U72 = Count<72>;
pub type U73 = Count<73>;
pub type U74 = Count<74>;
pub type U75 = Count<75>;
pub type U76 = Count<76>;
pub type U77 = Count<77>;
pub type U78 = Count<78>;
pub type U79 = Count<79>;
pub type U80 = Count<80>;
pub type U81 = Count<81>;
pub type U82 = Count<82>;
pub type U83 = Count<83>;
pub type U84 = Count<84>;
pub type U85 = Count<85>;
pub type U86 = Count<86>;
pub type U87 = Count<87>;
pub type U88 = Count<88>;
pub type U89 = Count<89>;
pub type U90 = Count<90>;
pub type U91 = Count<91>;
pub type U92 = Count<92>;
pub type U93 = Count<93>;
pub type U94 = Count<94>;
pub type U95 = Count<95>;
pub type U96 = Count<96>;
pub type U97 = Count<97>;
pub type U98 = Count<98>;
pub type U99 = Count<99>;
pub type U100 = Count<100>;
pub type U101 = Count<101>;
pub type U102 = Count<102>;
pub type U103 = Count<103>;
pub type U104 = Count<104>;
pub type U105 = Count<105>;
pub type U106 = Count<106>;
pub type U107 = Count<107>;
pub type U108 = Count<108>;
pub type U109 = Count<109>;
pub type U110 = Count<110>;
pub type U111 = Count<111>;
pub type U112 = Count<112>;
pub type U113 = Count<113>;
pub type U114 = Count<114>;
pub type U115 = Count<115>;
pub type U116 = Count<116>;
pub type U117 = Count<117>;
pub type U118 = Count<118>;
pub type U119 = Count<119>;
pub type U120 = Count<120>;
pub type U121 = Count<121>;
pub type U122 = Count<122>;
pub type U123 = Count<123>;
pub type U124 = Count<124>;
pub type U125 = Count<125>;
pub type U126 = Count<126>;
pub type U127 = Count<127>;
pub type U128 = Count<128>;
