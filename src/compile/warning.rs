//! Warns of rules that are sound, and yet cannot do what they say.
//!
//! A step that an option switches off still counts as there, so no setting causes a warning.

use super::compiler::{Compiler, Item, Read};
use super::merge::unit_at;
use crate::ir::{Cost, Kind, Link, Next, Role, Usage, When};
use crate::library::Shipped;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::tree::{
    BudgetChange, Form, Moment, Name, Occasion, Paid, Period, Plain, StepKind, Value, walk,
};

struct Review<'a, 'b> {
    compiler: &'b Compiler<'a>,
    /// Every step that some rule can reach.
    steps: Vec<&'a StepKind>,
}

impl Compiler<'_> {
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut steps = Vec::new();
        let used = self.items.iter().filter(|item| !self.unused.contains(&item.name.span));
        for clause in used.flat_map(|item| &item.clauses) {
            if let Form::Steps(own) | Form::Occasion(_, own) = &clause.form {
                walk(own, &mut |step| steps.push(&step.kind));
            }
        }
        let review = Review { compiler: self, steps };
        let own = self.items.iter().filter(|item| self.is_authors(item));
        own.flat_map(|item| review.item(item)).collect()
    }

    /// An author can do nothing about a shipped file that is only built on.
    fn is_authors(&self, item: Item) -> bool {
        let last = self.units.last().map(|unit| &unit.name);
        let units =
            item.edits.iter().chain([&item.name.span]).flat_map(|it| unit_at(self.units, *it));
        units.into_iter().any(|it| Some(&it.name) == last || !it.name.starts_with(Shipped::PREFIX))
    }
}

fn place(item: Item) -> Span {
    item.edits.last().copied().unwrap_or(item.name.span)
}

fn occasions<'a>(item: Item<'a>) -> impl Iterator<Item = &'a Occasion> {
    item.clauses.iter().filter_map(|clause| match &clause.form {
        Form::Occasion(occasion, _) => Some(occasion),
        _ => None,
    })
}

impl<'a> Review<'a, '_> {
    fn item(&self, item: Item<'a>) -> Vec<Diagnostic> {
        let Some(symbol) = self.compiler.symbol(&item.name.text, &[item.kind]) else {
            return Vec::new();
        };
        let mut found: Vec<Diagnostic> = self.moments(item).collect();
        found.extend(match item.kind {
            Kind::Budget => self.never_refilled(item, symbol.index),
            Kind::Type | Kind::Action | Kind::Command => self.unpayable(item, symbol.index),
            Kind::Stat | Kind::Variable => self.unused_stat(item, symbol.index),
            Kind::Roll => self.idle_roll(item, symbol.index),
            Kind::Order => self.unreached_tie(item).or_else(|| self.unsettled_tie(item)),
            _ => None,
        });
        found
    }

    fn any_step(&self, test: impl Fn(&StepKind) -> bool) -> bool {
        self.steps.iter().any(|step| test(step))
    }

    fn is_changed(&self, budget: &str, change: BudgetChange) -> bool {
        self.any_step(|it| matches!(it, StepKind::Budget(how, _, name) if *how == change && name.text == budget))
    }

    fn is_rolled(&self, roll: &Name) -> bool {
        let item = self.compiler.symbol(&roll.text, &[Kind::Roll]).map(|it| it.item);
        item.is_none_or(|item| occasions(item).next().is_some())
            || self.any_step(|it| matches!(it, StepKind::Roll(name) if name.text == roll.text))
    }

    /// The step that would bring a moment about, if no rule takes it.
    fn lacking_step(&self, moment: &Moment) -> Option<String> {
        let unless = |step: &str, test: &dyn Fn(&StepKind) -> bool| {
            (!self.any_step(test)).then(|| step.to_owned())
        };
        match moment {
            Moment::Start(Period::Round) | Moment::End(Period::Round) => {
                unless("begin round", &|it| matches!(it, StepKind::BeginRound(_)))
            }
            Moment::Start(Period::Turn) | Moment::End(Period::Turn) => {
                unless("begin turn", &|it| matches!(it, StepKind::BeginTurn))
            }
            Moment::Start(Period::Chance) | Moment::End(Period::Chance) => {
                unless("act", &|it| matches!(it, StepKind::Act))
            }
            Moment::Suspends | Moment::Resumes => {
                unless("suspend turn", &|it| matches!(it, StepKind::Plain(Plain::SuspendTurn)))
            }
            Moment::Declared(Name { text, .. }) => unless(
                &format!("announce {text}"),
                &|it| matches!(it, StepKind::Announce(name, _) if name.text == *text),
            ),
            Moment::Rolls(roll) if !self.is_rolled(roll) => Some(format!("roll {}", roll.text)),
            _ => None,
        }
    }

    /// A part serves many games, which need not all have its moments.
    fn moments(&self, item: Item<'a>) -> impl Iterator<Item = Diagnostic> {
        let (code, never) = match item.kind {
            Kind::Budget => (Code::NeverRefilled, "is never refilled then"),
            Kind::Roll => (Code::NeverRolled, "is never rolled then"),
            _ => (Code::NeverFires, "never fires then"),
        };
        let own = item.clauses.iter().filter(|clause| !self.is_in_part(clause.span));
        own.filter_map(move |clause| {
            let Form::Occasion(occasion, _) = &clause.form else { return None };
            let message = format!("The {} `{}` {never}", item.kind.word(), item.name.text);
            let warning = Diagnostic::warning(code, message);
            if let Some(test) = clause.condition.as_ref().filter(|it| it.is_plainly_false()) {
                let help = "Change the test, or remove the rule.";
                return Some(warning.label(test.span, "this is never so").help(help));
            }
            let step = self.lacking_step(&occasion.moment)?;
            let help = format!("No rule has the step `{step}`. Add it, or pick another moment.");
            Some(warning.label(occasion.span, "this moment never comes").help(help))
        })
    }

    fn is_in_part(&self, span: Span) -> bool {
        unit_at(self.compiler.units, span).is_some_and(|unit| unit.role() == Role::Part)
    }

    fn never_refilled(&self, item: Item, index: usize) -> Option<Diagnostic> {
        let name = &item.name.text;
        let is_refilled = occasions(item).next().is_some()
            || self.is_changed(name, BudgetChange::Refill)
            || self.is_changed(name, BudgetChange::Grant);
        let help = match self.compiler.rules.budgets[index].amount.is_never() {
            true => format!(
                "Give it an amount, `budget {name}: 1, refills at start of own turn`, or `grant` it."
            ),
            false => "Add `refills at start of own turn`. If it has to last the whole fight, say \
                `refills at start of fight`."
                .to_owned(),
        };
        let message = format!("The budget `{name}` is never refilled");
        (!is_refilled)
            .then(|| Diagnostic::warning(Code::NeverRefilled, message).at(place(item)).help(help))
    }

    /// The most of a budget that an action can have, where that is sure.
    fn most(&self, budget: usize, action: usize) -> Option<i64> {
        let (rules, items) = (&self.compiler.rules, self.compiler.all(&[Kind::Budget]));
        let each = rules.budgets[budget].payers.iter().map(|at| {
            let (payer, item) = (&rules.budgets[*at], items[*at]);
            let is_plain = item.clauses.iter().all(|it| it.condition.is_none())
                && item.value(Value::Main).is_none_or(|it| it.number().is_some());
            if !payer.only_for.is_empty()
                && !payer.only_for.iter().any(|it| rules.may_be(action, *it))
            {
                return Some(0);
            }
            let grows = payer.carries_over || self.is_changed(&payer.name, BudgetChange::Grant);
            payer.amount.constant().filter(|_| is_plain && !grows)
        });
        each.into_iter().try_fold(0_i64, |sum, most| Some(sum.saturating_add(most?.max(0))))
    }

    /// Adds what an action is sure to cost to `needs`, by budget.
    fn costs(&self, action: usize, times: i64, depth: usize, needs: &mut [i64]) {
        let costs = self.compiler.rules.actions[action].costs.iter();
        for When { condition, value: Cost { amount, of }, .. } in costs {
            let sure = condition.constant().and(amount.constant()).unwrap_or(0);
            let amount = sure.saturating_mul(times);
            match needs.get_mut(*of) {
                Some(need) => *need = need.saturating_add(amount),
                None if depth < 4 && amount > 0 => self.costs(*of, amount, depth + 1, needs),
                None => {}
            }
        }
    }

    fn unpayable(&self, item: Item, action: usize) -> Option<Diagnostic> {
        let (rules, name) = (&self.compiler.rules, &item.name.text);
        let is_it =
            |kind: &Name| self.compiler.kind(kind).is_ok_and(|kind| rules.may_be(action, kind));
        let is_paid_otherwise = self.any_step(|step| match step {
            StepKind::Do { action, paid: Paid::Nothing | Paid::With(_), .. } => {
                action.as_name().is_some_and(is_it)
            }
            StepKind::Offer(kind, Paid::Nothing | Paid::With(_)) => is_it(kind),
            _ => false,
        });
        let mut needs = vec![0; rules.budgets.len()];
        self.costs(action, 1, 0, &mut needs);
        let mut short = (0..needs.len()).filter(|at| needs[*at] > 0 && !is_paid_otherwise);
        let (budget, most) =
            short.find_map(|at| Some((at, self.most(at, action).filter(|it| *it < needs[at])?)))?;
        let declared = self.compiler.all(&[Kind::Budget])[budget];
        let (needed, budget) = (needs[budget], &declared.name.text);
        let message = format!("Nobody can pay for `{name}`");
        let warning = Diagnostic::warning(Code::Unpayable, message)
            .label(place(item), format!("this costs {needed} {budget}"))
            .label(place(declared), format!("and can be paid at most {most}"));
        Some(warning.help("Lower the cost, raise the budget, or `grant` more of it in some rule."))
    }

    fn unused_stat(&self, item: Item, index: usize) -> Option<Diagnostic> {
        let (rules, name) = (&self.compiler.rules, &item.name.text);
        let stat = &rules.stats[index];
        let is_gauge = rules.stat_named(&format!("max_{name}")).is_some()
            || name.strip_prefix("max_").is_some_and(|rest| rules.stat_named(rest).is_some());
        let is_used = stat.usage != Usage::Never || stat.changes.is_some() || is_gauge;
        let message = format!("No rule reads the {} `{name}`", item.kind.word());
        let warning = Diagnostic::warning(Code::Unused, message).at(item.name.span);
        (!is_used && !self.is_in_part(item.name.span) && item.edits.is_empty()).then(|| {
            warning.help(format!(
                "Use it, as in `modifier {name}: {name}` or `if {name} ...`, or remove it."
            ))
        })
    }

    fn idle_roll(&self, item: Item, index: usize) -> Option<Diagnostic> {
        let (rules, name) = (&self.compiler.rules, &item.name.text);
        let is_read = self.compiler.ever_reads(Read::Roll(index));
        if !self.is_rolled(item.name) && (is_read || !self.compiler.ever_reads(Read::Again(index)))
        {
            let message = format!("The roll `{name}` is never rolled");
            let help = format!("Say when, as in `roll {name} at start of fight {{ ... }}`.");
            return Some(
                Diagnostic::warning(Code::NeverRolled, message).at(place(item)).help(help),
            );
        }
        let has_no_order =
            rules.slots.iter().all(|slot| slot.count.is_none()) && rules.rolls[index].standing;
        let message =
            format!("No rule reads the roll `{name}`, so it does not decide who goes first");
        let help = format!("Sort by it: `order turns by {name}, highest first`.");
        let is_idle = !is_read && has_no_order && rules.rolls[index].rolled.is_none();
        is_idle.then(|| Diagnostic::warning(Code::Unused, message).at(place(item)).help(help))
    }

    fn unreached_tie(&self, item: Item) -> Option<Diagnostic> {
        let ties = &self.compiler.rules.order.ties;
        let [last, beyond, ..] = &ties[ties.iter().position(Link::settles)?..] else { return None };
        let file = |link: &Link| unit_at(self.compiler.units, link.span).map(|unit| &unit.name);
        let is_optional =
            item.clauses.iter().any(|it| it.span == last.span && it.condition.is_some());
        if is_optional && file(last) == file(beyond) {
            return None;
        }
        let message = format!("The tie-break `{}` is never reached", beyond.name);
        let warning = Diagnostic::warning(Code::TieNeverReached, message)
            .at(beyond.span)
            .label(last.span, "no tie is left after this");
        Some(warning.help(format!(
            "Put it earlier by ending it with `, before {}`, or start the chain afresh with `remove ties`.",
            last.name
        )))
    }

    fn unsettled_tie(&self, item: Item) -> Option<Diagnostic> {
        let rules = &self.compiler.rules;
        let is_sorted = rules.slots.iter().any(|slot| slot.count.is_some())
            && matches!(rules.order.next, Next::Listed);
        let end = rules.order.ties.last().map_or(place(item), |link| link.span);
        let message = "A tie can be left unsettled, and then goes to whoever is listed first";
        let help = "End the chain with a line such as `tie luck: chance`. In place of `chance` it \
            may be `chosen`, `together`, `listed`, or `higher d20, until settled`.";
        let warning = Diagnostic::warning(Code::TieUnsettled, message).at(end).help(help);
        (is_sorted && rules.order.settling().is_none() && !self.is_in_part(place(item)))
            .then_some(warning)
    }
}
