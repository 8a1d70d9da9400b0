//! The options of the attribute.

/// How calls follow one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Calls {
    /// A call starts after the one before is done.
    #[default]
    Sequential,
    /// `comb`: no clock.
    Combinational,
    /// `ii = n`: a call may start this many cycles after the one before, or at any later time.
    Every(u32),
}

/// What `#[hls(..)]` asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub clock_mhz: f64,
    pub calls: Calls,
    pub multipliers: Option<u32>,
    pub dividers: Option<u32>,
    pub max_cycles: Option<u64>,
    pub constant_time: bool,
    pub axi_lite: bool,
    /// `overflow = "panic"`.
    pub overflow_panics: bool,
    /// The path of the input generator, as written.
    pub inputs: Option<String>,
    pub name: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            clock_mhz: 100.0,
            calls: Calls::Sequential,
            multipliers: None,
            dividers: None,
            max_cycles: None,
            constant_time: false,
            axi_lite: false,
            overflow_panics: false,
            inputs: None,
            name: None,
        }
    }
}
