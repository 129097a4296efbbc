//! The explanation as JSON. `docs/explain.md` lists the keys.

use serde_json::{Map, Value, json};
use wavec_emu::Timing;

use crate::text::PEAKS;
use crate::{Explanation, Function, Limit, Loop, Resources};

impl Explanation {
    pub fn to_json(&self) -> String {
        let functions: Value = self.functions.iter().map(function).collect();
        format!("{:#}\n", json!({ "target": self.target, "functions": functions }))
    }
}

fn function(function: &Function) -> Value {
    let peak = |(kind, count): (&str, fn(_) -> u32)| {
        let peak = function
            .peak(count)
            .map(|at| json!({ "live": count(at.pressure), "offset": at.offset, "line": at.line, "origin": at.origin }));
        (kind.to_owned(), peak.into())
    };
    let spills = function.spills.iter().map(|spill| {
        json!({
            "line": spill.line,
            "origin": spill.origin,
            "loop_depth": spill.loop_depth,
            "scratch_stores": spill.scratch_stores,
            "scratch_loads": spill.scratch_loads,
            "lane_writes": spill.lane_writes,
            "lane_reads": spill.lane_reads,
        })
    });
    let expansions = function.expansions.iter().map(|group| {
        json!({
            "operation": group.operation,
            "action": group.action,
            "uses": group.uses,
            "first_line": group.first_line,
            "instructions": group.instructions,
        })
    });
    json!({
        "name": function.name,
        "instructions": function.instructions.len(),
        "code_bytes": function.code_bytes,
        "kernel": function.resources.as_ref().map(resources),
        "peak_pressure": Map::from_iter(PEAKS.map(peak)),
        "loops": Value::from_iter(function.loops.iter().map(|found| one_loop(function, found))),
        "spills": Value::from_iter(spills),
        "expansions": Value::from_iter(expansions),
    })
}

fn resources(resources: &Resources) -> Value {
    let limit = |limit: Limit| json!({ "used": limit.used, "waves": limit.waves, "spare": limit.spare, "excess": limit.excess });
    let [vgprs, sgprs, lds] = resources.limits.map(limit);
    json!({
        "wave_size": resources.wave_size,
        "workgroup_size": resources.workgroup_size,
        "waves": resources.waves,
        "max_waves": resources.max_waves,
        "limited_by": resources.limited_by(),
        "vgprs": vgprs,
        "sgprs": sgprs,
        "lds_bytes": lds,
        "agprs": resources.agprs,
        "scratch_bytes": resources.scratch_bytes,
        "dynamic_stack": resources.dynamic_stack,
        "spilled_vgprs": resources.spilled_vgprs,
        "spilled_sgprs": resources.spilled_sgprs,
    })
}

fn one_loop(function: &Function, found: &Loop) -> Value {
    let timing = found.timing.as_ref().map(|timing| {
        let busy = Timing::PIPES.iter().zip(timing.busy).map(|(&pipe, busy)| (pipe, busy));
        json!({ "alone": timing.alone, "shared": timing.shared, "waves": timing.waves, "busy_percent": Value::from_iter(busy) })
    });
    json!({
        "offset": function.instructions[found.range.start].offset,
        "depth": found.depth,
        "lines": found.lines,
        "instructions": found.range.len(),
        "mix": Value::from_iter(found.mix.iter().map(|(class, &count)| (class.name(), count))),
        "spill_instructions": found.spill_instructions,
        "modelled_cycles": timing,
    })
}
