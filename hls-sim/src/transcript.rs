//! Reads the outcomes of calls from what a testbench printed.

use crate::layout::{Kind, Layout, Role};
use crate::{Call, Ending, Outcome, fault};

pub fn outcomes(layout: &Layout, calls: &[Call], printed: &str) -> Result<Vec<Outcome>, String> {
    let mut words = Vec::new();
    // Each lane that was sent: how many words came before it, its stream and its bits.
    let mut sent = Vec::new();
    let (mut stuck, mut ended) = (None, false);
    let garbled = || {
        format!(
            "the simulator stopped early, after printing:\n{}",
            tail(printed)
        )
    };
    for line in printed.lines() {
        let mut parts = line.splitn(3, ' ');
        let [tag, first, rest] = [(); 3].map(|()| parts.next().unwrap_or(""));
        match tag {
            "@put" => words.push(first),
            "@sent" => sent.push((
                words.len(),
                first.parse::<usize>().map_err(|_| garbled())?,
                rest,
            )),
            "@fault" => {
                return Err(fault::describe(
                    &layout.name,
                    first.parse().unwrap_or(0),
                    rest.trim(),
                ));
            }
            "@stuck" => stuck = Some((first == "1", rest.parse::<u64>().map_err(|_| garbled())?)),
            "@end" => ended = true,
            _ => {}
        }
    }
    if !ended {
        return Err(garbled());
    }
    let mut reader = Reader {
        layout,
        words,
        at: 0,
    };
    let mut sent = sent.into_iter().peekable();
    let mut outcomes = Vec::new();
    for call in calls {
        let mut memories = call.memories.clone();
        if reader.at == reader.words.len() {
            let (starved, cycles) = stuck.ok_or_else(garbled)?;
            let ending = if starved {
                Ending::Starved
            } else {
                Ending::Limit
            };
            outcomes.push(Outcome {
                ending,
                cycles,
                memories,
            });
            break;
        }
        while let Some((_, stream, bits)) = sent.next_if(|lane| lane.0 <= reader.at) {
            memories[stream].push(reader.known(bits)?);
        }
        outcomes.push(reader.outcome(memories)?);
    }
    Ok(outcomes)
}

fn tail(printed: &str) -> String {
    let lines: Vec<&str> = printed.lines().collect();
    lines[lines.len().saturating_sub(10)..].join("\n")
}

struct Reader<'a> {
    layout: &'a Layout,
    words: Vec<&'a str>,
    at: usize,
}

impl Reader<'_> {
    fn known(&self, digits: &str) -> Result<u128, String> {
        let name = &self.layout.name;
        u128::from_str_radix(digits, 16)
            .map_err(|_| format!("the Verilog of `{name}` gives unknown bits: 'h{digits}"))
    }

    fn word(&mut self) -> Result<u128, String> {
        self.at += 1;
        self.known(self.words.get(self.at - 1).unwrap_or(&"x"))
    }

    fn outcome(&mut self, mut memories: Vec<Vec<u128>>) -> Result<Outcome, String> {
        let (check, cycles) = (self.word()? as u16, self.word()? as u64);
        if check != 0 {
            return Ok(Outcome {
                ending: Ending::Panicked(check),
                cycles,
                memories,
            });
        }
        let fields = self.layout.lanes(Role::Result);
        let results = fields
            .iter()
            .map(|_| self.word())
            .collect::<Result<_, _>>()?;
        for (memory, lanes) in self.layout.memories.iter().zip(&mut memories) {
            match memory.kind {
                Kind::Ram {
                    writable: false, ..
                } => {}
                Kind::Ram { .. } => {
                    for lane in lanes {
                        *lane = self.word()?;
                    }
                }
                Kind::Input => drop(lanes.drain(..self.word()? as usize)),
                Kind::Output => drop(self.word()?),
            }
        }
        Ok(Outcome {
            ending: Ending::Returned(results),
            cycles,
            memories,
        })
    }
}
