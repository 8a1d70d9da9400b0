//! A call and its outcome, as bits.

/// The arguments of one call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// The fields of the arguments that are neither RAMs nor streams.
    pub values: Vec<u128>,
    /// One entry for each RAM or stream argument: its words or beats, each as its lanes. A beat's
    /// last lane is `TLAST`.
    pub memories: Vec<Vec<u128>>,
}

/// How a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// With the fields of the result, then those of each `&mut` value.
    Returned(Vec<u128>),
    /// With the number of the check that failed.
    Panicked(u16),
    /// The fuel or the cycle limit ran out.
    Limit,
    /// It waits for a beat that an input stream does not have.
    Starved,
}

/// What a call did.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub ending: Ending,
    pub cycles: u64,
    /// [`Call::memories`] afterwards: an input stream has lost the beats that were taken, and an
    /// output stream has gained those that were sent.
    pub memories: Vec<Vec<u128>>,
}

/// A generated software model or cycle model. `fuel` limits the back edges taken.
pub type Model = fn(call: &Call, fuel: u64) -> Outcome;
