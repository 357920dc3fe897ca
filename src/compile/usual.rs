//! Finds the loops over slots whose turns only begin, refill, act and end.

use crate::ir::{
    Address, BudgetChange, Comparison, Expression, Fact, Local, Operation, Rules, UsualTurn,
};

pub fn mark_usual_turns(rules: &mut Rules) {
    for head in 0..rules.operations.len() {
        let Operation::NextSlot { each, filter: Expression::Constant(1), .. } =
            rules.operations[head]
        else {
            continue;
        };
        let found = usual_turn(rules, head, each);
        if let Operation::NextSlot { usual, .. } = &mut rules.operations[head] {
            *usual = found.map(Box::new);
        }
    }
}

fn usual_turn(rules: &Rules, head: Address, each: Local) -> Option<UsualTurn> {
    let slots = rules.slots.iter().map(|slot| slot.taken.constant() == Some(1)).collect();
    let (mut turn, mut start) = (UsualTurn { slots, ..UsualTurn::default() }, head + 1);
    // Slots that run a flow of their own are turned aside first.
    while let Operation::Unless(Expression::Compare(Comparison::Equal, fact, slot), after) =
        rules.operations.get(start)?
        && let (Expression::Fact(Fact::Slot), Some(slot)) = (&**fact, slot.constant())
    {
        *turn.slots.get_mut(slot as usize)? = false;
        start = Some(*after).filter(|after| *after > start)?;
    }
    let [Operation::BeginTurn { who, .. }, Operation::Timers { .. }, rest @ ..] =
        rules.operations.get(start..)?
    else {
        return None;
    };
    turn.after_timers = Some(start + 2).filter(|_| *who == each)?;
    let mut stage = 1;
    for operation in rest {
        match (stage, operation) {
            (_, Operation::Timers { subject, .. } | Operation::EffectRules { subject, .. })
                if *subject == each => {}
            (1, Operation::RefillFixed(who, budgets)) if *who == each => turn.fixed.extend(budgets),
            (1, Operation::RefillTouched(budget)) => turn.touched.push(*budget),
            (1, Operation::Budget { change: BudgetChange::Refill, who, budget, .. })
                if *who == each && rules.budgets[*budget].remembered.is_some() =>
            {
                turn.remembered.push(*budget)
            }
            (1, Operation::OpenChance { who, .. }) | (3, Operation::EndTurn { who, .. })
                if *who == each =>
            {
                stage += 1
            }
            (2, Operation::AwaitChance) => stage += 1,
            (4, Operation::Jump(to)) if *to == head => return Some(turn),
            _ => return None,
        }
    }
    None
}
