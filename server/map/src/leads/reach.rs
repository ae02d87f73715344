//! What each public function of a contract runs, and which arguments the caller's own reach.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::system::{FunctionId, NodeId, Origin, System};

/// Far above what real entry points reach; it keeps a generated call chain from taking
/// quadratic time.
const MOST_VISITS: usize = 256;

pub struct Reachable {
    pub function: FunctionId,
    /// Itself, its modifiers and all that they call inside the contract, each once.
    pub visits: Vec<Visit>,
    pub checks_caller: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Visit {
    pub function: FunctionId,
    /// A bit for each parameter that holds what the outside caller passed.
    chosen: u64,
    /// A bit for each parameter that holds a stored value.
    stored: u64,
}

/// The public and external functions of `contract`, views too.
pub fn entries(system: &System, contract: NodeId) -> Vec<Reachable> {
    let exposed =
        system.functions(contract).into_iter().filter(|&id| system.function(id).is_exposed);
    let mut overrides = FxHashMap::default();
    exposed
        .map(|function| {
            let visits = visits(system, contract, function, &mut overrides);
            let checks_caller = visits.iter().any(|v| system.effects(v.function).checks_caller);
            Reachable { function, visits, checks_caller }
        })
        .collect()
}

/// `overrides` keeps what each virtual function turned out to be in `contract`.
fn visits(
    system: &System,
    contract: NodeId,
    function: FunctionId,
    overrides: &mut FxHashMap<FunctionId, Option<FunctionId>>,
) -> Vec<Visit> {
    let mut visits = vec![Visit { function, chosen: u64::MAX, stored: 0 }];
    let mut places = FxHashMap::from_iter([(function, 0)]);
    let mut queue = VecDeque::from([0]);
    while let Some(visit) = queue.pop_front().map(|at| visits[at])
        && visits.len() < MOST_VISITS
    {
        for call in &system.effects(visit.function).calls {
            let (named, lineage) = (system.function(call.callee), &system.nodes[contract].lineage);
            let overridden = (call.is_virtual && call.callee.0 != contract).then(|| {
                *overrides.entry(call.callee).or_insert_with(|| {
                    system.find_function(lineage, named.name, named.parameters.len())
                })
            });
            let function = overridden.flatten().unwrap_or(call.callee);
            let bits = |holds: fn(&Visit, &Origin) -> bool| {
                let arguments = call.arguments.iter().zip(0..u64::BITS);
                arguments
                    .fold(0, |bits, (origin, bit)| bits | u64::from(holds(&visit, origin)) << bit)
            };
            let next =
                Visit { function, chosen: bits(Visit::is_chosen), stored: bits(Visit::is_stored) };
            let at = *places.entry(function).or_insert(visits.len());
            match visits.get_mut(at) {
                Some(old) if next.chosen & !old.chosen == 0 && next.stored & !old.stored == 0 => {
                    continue;
                }
                Some(old) => {
                    (old.chosen, old.stored) = (old.chosen | next.chosen, old.stored | next.stored)
                }
                None => visits.push(next),
            }
            queue.push_back(at);
        }
    }
    visits
}

impl Visit {
    pub fn is_chosen(&self, origin: &Origin) -> bool {
        origin.parameters & self.chosen != 0
    }

    pub fn is_stored(&self, origin: &Origin) -> bool {
        origin.is_stored || origin.parameters & self.stored != 0
    }
}
