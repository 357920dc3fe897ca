//! The verbs that print what is built in: `list`, `show`, `example` and `completions`.

use super::arguments::{Cli, Show};
use super::load;
use super::output::{Finished, Output, Style, fit, wrap};
use crate::disk::Disk;
use crate::encounter::EXAMPLES;
use crate::ir::Role;
use crate::rulesets::catalog;
use crate::wording::explain;
use clap::CommandFactory;
use serde_json::json;

pub fn list(out: &Output) -> Finished {
    let listed = catalog(&Disk::new());
    if out.json {
        return out.data(&listed);
    }
    let mut lines = Vec::new();
    for group in listed.chunk_by(|a, b| a.kind == b.kind) {
        let title = if group[0].kind == Role::Ruleset {
            "Rulesets"
        } else {
            "House rules, each with its usual base"
        };
        lines.push(out.paint(Style::Bold, title));
        for it in group {
            let base = it.usual_base.as_ref().map(|base| format!(" ({base})")).unwrap_or_default();
            lines.push(format!("  {:<18} {}", it.id, fit(&format!("{}{base}", it.title), 59)));
        }
    }
    out.lines(lines)
}

pub fn show(out: &Output, show: &Show) -> Finished {
    let book = load::rules(out, &show.rules, &show.settings)?;
    let (rules, sources) = (&book.rules, &book.sources);
    if show.source {
        // A usual base is not printed unless it was asked for, so the output can be saved as a file.
        let asked = rules.layers.iter().filter(|layer| layer.asked);
        let texts: Vec<(&str, &str)> =
            asked.map(|layer| (layer.id.as_str(), sources.text(layer.span))).collect();
        return match out.json {
            true => out.data(
                &texts
                    .iter()
                    .map(|(id, source)| json!({"id": id, "source": source}))
                    .collect::<Vec<_>>(),
            ),
            false => out.write(&texts.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n")),
        };
    }
    let sections = explain(rules, sources);
    if out.json {
        let layers: Vec<_> = rules
            .layers
            .iter()
            .map(|it| json!({"id": it.id, "kind": it.role, "title": it.title, "about": it.about}))
            .collect();
        return out.data(&json!({"id": rules.id(), "layers": layers, "sections": sections}));
    }
    let mut lines = Vec::new();
    for layer in &rules.layers {
        lines.push(out.paint(Style::Bold, &format!("{} ({})", layer.title, layer.id)));
        lines.extend(
            wrap(&format!("  {}", layer.about), 0)
                .into_iter()
                .filter(|line| !line.trim().is_empty()),
        );
    }
    for section in sections {
        lines.extend([String::new(), out.paint(Style::Bold, section.title)]);
        for entry in section.entries {
            let from = |own: &str, outer: &str| {
                if own == outer { String::new() } else { format!(" [{own}]") }
            };
            lines.extend(wrap(&format!("  {}{}", entry.text, from(&entry.from, "")), 2));
            for detail in &entry.details {
                lines.extend(wrap(
                    &format!("      {}{}", detail.text, from(&detail.from, &entry.from)),
                    2,
                ));
            }
        }
    }
    out.lines(lines)
}

pub fn example(out: &Output, name: &str) -> Finished {
    let text = EXAMPLES.iter().find(|(known, _)| *known == name).map_or("", |(_, text)| text);
    if out.json { out.data(&json!({"name": name, "source": text})) } else { out.write(text) }
}

pub fn completions(out: &Output, shell: clap_complete::Shell) -> Finished {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "turnwise", &mut script);
    let script = String::from_utf8_lossy(&script);
    if out.json { out.data(&json!({"source": script})) } else { out.write(&script) }
}
