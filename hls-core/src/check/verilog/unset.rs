//! Finds registers that nothing ever sets.
//!
//! The proof gives such a register some value, so it finds that `x + r - r` is `x`. A synthesis
//! tool takes the register as undefined, and the whole sum with it.

use crate::ir::Op;
use crate::ir::netlist::{Driver, Net, Netlist, Register};
use index_vec::{IndexVec, index_vec};

/// The first register whose every value follows from some register's at power-up.
pub(super) fn never_set(netlist: &Netlist) -> Option<&Register> {
    let mut users: IndexVec<Net, Vec<Net>> = index_vec![Vec::new(); netlist.nodes.len()];
    // How many more of its sources must be known before each net may be.
    let mut missing: IndexVec<Net, usize> = IndexVec::new();
    let mut known = Vec::new();
    for (net, node) in netlist.nodes.iter_enumerated() {
        let (sources, needed) = match &node.driver {
            Driver::Register(index) => (std::slice::from_ref(&netlist.registers[*index].next), 1),
            Driver::Op(Op::Mux, operands) => (&operands[1..], 1),
            Driver::Op(Op::And | Op::Or, operands) => (&operands[..], 1),
            driver => (driver.operands(), driver.operands().len()),
        };
        sources.iter().for_each(|&source| users[source].push(net));
        missing.push(needed);
        known.extend((needed == 0).then_some(net));
    }
    while let Some(net) = known.pop() {
        for &user in &users[net] {
            known.extend((missing[user] == 1).then_some(user));
            missing[user] = missing[user].saturating_sub(1);
        }
    }
    let mut registers = netlist.registers.iter();
    registers.find(|register| missing[register.net] > 0)
}
