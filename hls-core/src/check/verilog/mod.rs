//! Proves that a Verilog text implements a scheduled function, by induction over one clock edge.
//!
//! The specification is the [`Machine`]: tokens, each of which is in one state and carries the
//! values of one pass through a block. The [`Witness`] says which registers stand for them, and the
//! invariant has two parts.
//!
//! 1. A state's bit is 1 exactly when a token is in it; likewise for phases and stream buffers.
//!    Reset establishes this whatever the registers held. The machine's own rules then keep tokens
//!    in one block and an interval apart, which is all that [`Machine::coexist`] says.
//! 2. If a token is in a state, each register that is claimed for a value there holds that token's
//!    value. Only claims that some output depends on are used, and each is proved for every way
//!    into the state, from claims about the state before. None is allowed where a call starts.
//!
//! Under the invariant, every port and every RAM access is shown to be the machine's, for all
//! inputs and so for every pattern of stalls. That those accesses don't collide, and give the
//! function's results, is the schedule's check. Since tokens move as the machine's do, a call takes
//! the cycles that [`crate::ir::Schedule::cost`] adds up to.
//!
//! Each claim is proved in a `Case` that fixes the bit of one state, clears those that it
//! excludes and leaves the others unknown, so that no combinations of bits are ever listed.

mod circuit;
mod control;
mod layout;
mod masks;
mod memories;
mod streams;
mod tokens;
mod unset;
mod values;
mod witness;

pub use masks::needless_masks;
pub use witness::{Buffer, Place, PortUse, Witness};

use super::{Refusal, Scheduled, Term, Terms, Verdict};
use crate::diagnostic::Pos;
use crate::ir::netlist::{Net, Netlist, Register};
use crate::ir::{Function, Machine, Mem, Schedule, State, Value};
use circuit::{Case, Circuit};
use index_vec::IndexVec;
use layout::Layout;
use rustc_hash::{FxHashMap, FxHashSet};

type Checked<T = ()> = Result<T, Refusal>;

/// Verilog that computes what the source does, and the netlist that it was read back as.
#[derive(Clone, Debug)]
pub struct Proved {
    text: String,
    netlist: Netlist,
}

impl Proved {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn netlist(&self) -> &Netlist {
        &self.netlist
    }
}

impl Scheduled {
    /// Reads `text` back, and proves that it implements this schedule.
    pub fn verilog(&self, text: String, witness: &Witness) -> Checked<Proved> {
        let netlist = implements(self.function(), self.schedule(), &text, witness)?;
        Ok(Proved { text, netlist })
    }
}

fn implements(
    function: &Function,
    schedule: &Schedule,
    text: &str,
    witness: &Witness,
) -> Checked<Netlist> {
    let netlist = crate::verilog::read(text);
    let netlist = netlist.map_err(|error| Refusal::new(function.pos, error.to_string()))?;
    let machine = Machine::new(function, schedule);
    let layout = Layout::new(&machine, &netlist, witness)?;
    masks::check(&machine, &witness.unmasked)?;
    let mut terms = Terms::new();
    let mut checker = Checker {
        circuit: Circuit::new(&mut terms, &machine, &layout),
        terms,
        machine: &machine,
        function,
        layout: &layout,
        witness,
        positions: machine.param_positions(),
        tokens: tokens::Memo::default(),
        values: FxHashMap::default(),
        writers: FxHashMap::default(),
        claims: Vec::new(),
        claimed: FxHashSet::default(),
    };
    checker.check_control()?;
    checker.check_memories()?;
    checker.check_streams()?;
    checker.check_claims()?;
    if let Some(Register { name, line, .. }) = unset::never_set(&netlist) {
        let message = format!("line {line} of the Verilog: nothing ever sets `{name}`");
        return Err(Refusal::new(function.pos, message));
    }
    Ok(netlist)
}

struct Checker<'a> {
    terms: Terms,
    circuit: Circuit<'a>,
    machine: &'a Machine<'a>,
    function: &'a Function,
    layout: &'a Layout<'a>,
    witness: &'a Witness,
    positions: IndexVec<Value, usize>,
    tokens: tokens::Memo,
    values: FxHashMap<(Case, State, Value), Term>,
    /// For the next value of a register, the states in which it may change, in order.
    writers: FxHashMap<Net, Vec<State>>,
    /// Those that were relied on and are still to be proved.
    claims: Vec<values::Claim>,
    claimed: FxHashSet<values::Claim>,
}

impl Checker<'_> {
    fn net(&mut self, case: Case, net: Net) -> Term {
        self.circuit.term(&mut self.terms, case, net)
    }

    /// The memory, address and guard of a load or store.
    fn access(&self, value: Value) -> (Mem, Value, Value) {
        self.function
            .def(value)
            .access()
            .expect("a load or a store")
    }

    /// Proves that what the Verilog computes is what the machine does. `what` names the former.
    fn expect(
        &mut self,
        case: Case,
        assumptions: &[Term],
        (actual, expected): (Term, Term),
        what: impl FnOnce(&Self) -> (Pos, String),
    ) -> Checked {
        if actual == expected {
            return Ok(());
        }
        let verdict = self.terms.prove_equal(assumptions, actual, expected);
        let fails = match verdict {
            Verdict::Proved => return Ok(()),
            Verdict::Refuted(_) => "is wrong",
            Verdict::Unknown => "is not proved right",
        };
        let (pos, what) = what(self);
        let (actual, expected) = (self.terms.show(actual), self.terms.show(expected));
        let when = self.describe(case);
        Err(Refusal {
            pos: if pos.line > 0 { pos } else { self.function.pos },
            message: format!("{what} {fails} {when}: it is {actual}, and should be {expected}"),
            values: verdict.values(),
        })
    }

    fn describe(&self, case: Case) -> String {
        match case {
            Case::Reset => "during reset".into(),
            Case::Anywhere => "in some state".into(),
            Case::Nowhere => "in states that should leave it alone".into(),
            Case::At(state, _) => match &self.witness.tokens[state] {
                Some(name) => format!("in state `{name}`"),
                None => "in a call's first cycle".into(),
            },
        }
    }
}
