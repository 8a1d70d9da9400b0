//! The nets of a netlist as terms, given something about where the tokens are.

use super::layout::Layout;
use crate::check::{Term, Terms};
use crate::ir::netlist::{Driver, Net};
use crate::ir::{self, MAX_WIDTH, Machine, Op, Role, START, State, mask};
use crate::options::Calls;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// What is assumed of a cycle. `ap_rst` is 0 unless the case says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Case {
    Reset,
    Anywhere,
    /// No state has a token. A net has this value whenever none of its [`Circuit::wakers`] has.
    Nowhere,
    /// A token is in this state, and its block is in this phase.
    At(State, u32),
}

#[derive(Clone, Copy)]
enum Control {
    Reset,
    Token(State),
    /// A state of the block, and the phase.
    Phase(State, u32),
    /// With `ii = n`, `ap_start` means a token in one of the first `n` states.
    Start(u32),
}

/// Bits of a port or signal: the lowest bit and the term.
type Pieces = Vec<(u32, Term)>;

pub(super) struct Circuit<'a> {
    machine: &'a Machine<'a>,
    layout: &'a Layout<'a>,
    inputs: FxHashMap<Role, Pieces>,
    controls: FxHashMap<Net, (Control, Term)>,
    nowhere: IndexVec<Net, Term>,
    /// The first and last state on whose bit or phase each net depends.
    reach: IndexVec<Net, Option<(State, State)>>,
    known: FxHashMap<(Case, Net), Term>,
}

impl<'a> Circuit<'a> {
    /// The result of a shared operator is an unknown, of which only [`Self::opened`] says more. So
    /// the logic after it is the same in every case.
    pub fn new(terms: &mut Terms, machine: &'a Machine<'a>, layout: &'a Layout<'a>) -> Self {
        let mut circuit = Self {
            machine,
            layout,
            inputs: inputs(terms, machine, layout),
            controls: FxHashMap::default(),
            nowhere: IndexVec::new(),
            reach: IndexVec::new(),
            known: FxHashMap::default(),
        };
        circuit.find_controls(terms);
        let mut operators = FxHashMap::default();
        for wire in &layout.netlist.wires {
            if let Some(&net) = layout.operators.get(&*wire.name) {
                operators.insert(net, &wire.name);
            }
        }
        for (net, node) in layout.netlist.nodes.iter_enumerated() {
            let mut reach = circuit.reach_of(net);
            let term = match (operators.get(&net), &node.driver) {
                (Some(name), Driver::Op(..)) if reach.take().is_some() => {
                    terms.variable(name, node.width)
                }
                _ => circuit.evaluate(terms, Case::Nowhere, net),
            };
            circuit.nowhere.push(term);
            circuit.reach.push(reach);
        }
        circuit
    }

    fn find_controls(&mut self, terms: &mut Terms) {
        let layout = self.layout;
        let mut bits = Vec::new();
        for (state, bit) in layout.tokens.iter_enumerated() {
            bits.extend(bit.map(|bit| (bit.net, &bit.name, Control::Token(state))));
        }
        for &block in &self.machine.cfg.order {
            let first = self.machine.state(block, 0);
            for (phase, bit) in (0..).zip(layout.phases.get(&block).into_iter().flatten()) {
                bits.push((bit.net, &bit.name, Control::Phase(first, phase)));
            }
        }
        let port = |role, control| (layout.bit(role), &layout.port(role).name, control);
        if layout.has_port(Role::Reset) {
            bits.push(port(Role::Reset, Control::Reset));
        }
        if let Calls::Every(cycles) = self.machine.function.interface.calls {
            bits.push(port(Role::Start, Control::Start(cycles)));
        }
        for (net, name, control) in bits {
            self.controls
                .insert(net, (control, terms.variable(name, 1)));
        }
    }

    fn reach_of(&self, net: Net) -> Option<(State, State)> {
        match self.controls.get(&net).map(|control| control.0) {
            Some(Control::Token(state) | Control::Phase(state, _)) => Some((state, state)),
            Some(Control::Start(_)) => Some((START, START)),
            Some(Control::Reset) => None,
            None => (self.layout.netlist.nodes[net].driver.operands().iter())
                .filter_map(|&operand| self.reach[operand])
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
        }
    }

    /// The first and last state that may have a token while `state` has.
    pub fn company(&self, state: State) -> (State, State) {
        let block = self.machine.states[state].block;
        let span = self.machine.span(block);
        match self.machine.spacing(block) {
            Some(_) => (span.start, span.end - 1),
            None => (state, state),
        }
    }

    pub fn term(&mut self, terms: &mut Terms, case: Case, net: Net) -> Term {
        let differs = match (case, self.reach[net]) {
            (Case::Reset, _) => {
                matches!(self.layout.netlist.nodes[net].driver, Driver::Op(..))
                    || self.controls.contains_key(&net)
            }
            (Case::Nowhere, _) | (_, None) => false,
            (Case::Anywhere, _) => true,
            (Case::At(state, _), Some((first, last))) => {
                let company = self.company(state);
                first <= company.1 && company.0 <= last
            }
        };
        if !differs {
            return self.nowhere[net];
        }
        if let Some(&known) = self.known.get(&(case, net)) {
            return known;
        }
        let term = self.evaluate(terms, case, net);
        self.known.insert((case, net), term);
        term
    }

    /// What the result of a shared operator really is.
    pub fn opened(&mut self, terms: &mut Terms, case: Case, net: Net) -> Term {
        match self.layout.netlist.nodes[net].driver {
            Driver::Op(..) => self.evaluate(terms, case, net),
            _ => self.term(terms, case, net),
        }
    }

    fn evaluate(&mut self, terms: &mut Terms, case: Case, net: Net) -> Term {
        let netlist = self.layout.netlist;
        let width = netlist.width(net);
        let (op, operands) = match &netlist.nodes[net].driver {
            Driver::Op(op, operands) => (*op, operands),
            Driver::Const(bits) => return terms.constant(*bits, width),
            _ if self.controls.contains_key(&net) => {
                let (control, unknown) = self.controls[&net];
                return self
                    .fixed(case, control)
                    .map_or(unknown, |bit| terms.truth(bit));
            }
            Driver::Input { port, low } => {
                return self.input(terms, self.layout.roles[*port], *low, width);
            }
            Driver::Register(index) => {
                return terms.variable(&netlist.registers[*index].name, width);
            }
            Driver::Read { memory, read } => {
                return terms.variable(&netlist.memories[*memory].reads[*read].name, width);
            }
        };
        let first = self.term(terms, case, operands[0]);
        match (op, terms.as_const(first)) {
            (Op::And, Some(0)) => first,
            (Op::Mux, Some(bit)) => self.term(terms, case, operands[2 - bit as usize]),
            _ => {
                let mut all = [first; 3];
                for (index, &operand) in operands.iter().enumerate().skip(1) {
                    all[index] = self.term(terms, case, operand);
                }
                terms.op(op, width, &all[..operands.len()])
            }
        }
    }

    /// The value of a control bit, if the case settles it.
    fn fixed(&self, case: Case, control: Control) -> Option<bool> {
        match (case, control) {
            (_, Control::Reset) => Some(case == Case::Reset),
            (Case::Nowhere, Control::Token(_) | Control::Start(_)) => Some(false),
            (Case::At(here, _), Control::Token(state)) => {
                (here == state || !self.machine.coexist(here, state)).then_some(here == state)
            }
            (Case::At(START, _), Control::Start(_)) => Some(true),
            (Case::At(here, now), Control::Phase(first, phase)) => {
                (self.company(here).0 == first).then_some(now == phase)
            }
            _ => None,
        }
    }

    /// States such that, while none has a token, `net` is what it is in [`Case::Nowhere`].
    pub fn wakers(&self, terms: &Terms, net: Net) -> Vec<State> {
        let (mut found, mut seen, mut work) = (Vec::new(), FxHashSet::default(), vec![net]);
        while let Some(net) = work.pop() {
            if self.reach[net].is_none() || !seen.insert(net) {
                continue;
            }
            let node = &self.layout.netlist.nodes[net];
            let Driver::Op(op, operands) = &node.driver else {
                match self.controls[&net].0 {
                    Control::Token(state) => found.push(state),
                    Control::Start(cycles) => found.extend((0..cycles as usize).map(State::new)),
                    Control::Reset | Control::Phase(..) => {}
                }
                continue;
            };
            let rest = |operand: Net| terms.as_const(self.nowhere[operand]);
            let dominant = |bits| {
                operands
                    .iter()
                    .find(|&&operand| rest(operand) == Some(bits))
            };
            match (op, rest(operands[0])) {
                (Op::Mux, Some(bit)) => work.extend([operands[0], operands[2 - bit as usize]]),
                (Op::And, _) if dominant(0).is_some() => work.extend(dominant(0)),
                (Op::Or, _) if dominant(mask(node.width)).is_some() => {
                    work.extend(dominant(mask(node.width)))
                }
                _ => work.extend(operands),
            }
        }
        found
    }

    pub fn input(&self, terms: &mut Terms, role: Role, low: u32, width: u32) -> Term {
        let pieces = &self.inputs[&role];
        let first = pieces.partition_point(|piece| piece.0 <= low) - 1;
        let needed = pieces[first..]
            .iter()
            .take_while(|piece| piece.0 < low + width);
        gather(terms, needed.copied().collect(), low, width)
    }

    pub fn output(
        &mut self,
        terms: &mut Terms,
        case: Case,
        (role, low, width): (Role, u32, u32),
    ) -> Term {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for &part in &self.layout.port(role).parts {
            let end = start + self.layout.netlist.width(part);
            if start < low + width && low < end {
                pieces.push((start, self.term(terms, case, part)));
            }
            start = end;
        }
        gather(terms, pieces, low, width)
    }
}

/// Bits `low..low + width`, of consecutive pieces that all have some of them.
fn gather(terms: &mut Terms, pieces: Pieces, low: u32, width: u32) -> Term {
    let mut below: Option<Term> = None;
    for (start, piece) in pieces {
        let (from, to) = (
            start.max(low),
            (start + terms.width(piece)).min(low + width),
        );
        let part = terms.op(Op::Slice((from - start) as u8), to - from, &[piece]);
        below = Some(below.map_or(part, |below| terms.op(Op::Concat, to - low, &[part, below])));
    }
    below.expect("a port has all its bits")
}

/// An unknown for each field or lane of each input.
fn inputs(terms: &mut Terms, machine: &Machine, layout: &Layout) -> FxHashMap<Role, Pieces> {
    let function = machine.function;
    let mut fields: FxHashMap<Role, Vec<u32>> = FxHashMap::default();
    for (role, _, width) in ir::field_places(function, true) {
        fields.entry(role).or_default().push(width);
    }
    let mut all = FxHashMap::default();
    for (port, &role) in layout.netlist.ports.iter().zip(&layout.roles) {
        let widths = match role {
            _ if port.is_output => continue,
            Role::ReadData(mem, _) | Role::StreamData(mem) => &function.memories[mem].lanes,
            _ => fields.get(&role).map_or(&[][..], Vec::as_slice),
        };
        let (mut pieces, mut low, total) = (Vec::new(), 0, port.signal.width);
        while low < total {
            let width = widths
                .get(pieces.len())
                .map_or(MAX_WIDTH, |&width| width)
                .min(total - low);
            let name = match width == total {
                true => port.signal.name.clone(),
                false => format!("{}[{}:{low}]", port.signal.name, low + width - 1),
            };
            pieces.push((low, terms.variable(&name, width)));
            low += width;
        }
        all.insert(role, pieces);
    }
    all
}
