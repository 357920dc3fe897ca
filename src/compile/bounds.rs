//! What effects and restrictions forbid and limit.

use super::compiler::{Checked, Compiler, Item, keep};
use super::scope::Scope;
use crate::ir::{Bounds, Expression, Forbid, Kind, Limit, Type};
use crate::syntax::tree::{Clause, Form};

impl<'a> Compiler<'a> {
    pub fn restrictions(&mut self) {
        let scope = Scope::of_creature().with_action().steady();
        let mut bounds = Bounds::default();
        for item in self.all(&[Kind::Restriction]) {
            self.clauses(item, &scope, |this, clause, test| {
                this.bound(&mut bounds, item, clause, test, &scope)
            });
        }
        self.rules.restrictions = bounds;
    }

    /// Keeps the clause if it is a `forbid` or a `limit`.
    pub fn bound(
        &mut self,
        bounds: &mut Bounds,
        item: Item<'a>,
        clause: &Clause,
        test: Expression,
        scope: &Scope,
    ) -> Checked {
        let (Form::Forbid { reason, .. } | Form::Limit { reason, .. }) = &clause.form else {
            return Ok(());
        };
        let reason = reason.as_ref().map(|reason| self.template(reason, scope)).transpose()?;
        let rule = item.name.text.clone();
        match &clause.form {
            Form::Forbid { kinds, except, .. } => {
                let kinds = kinds.as_ref().map(|kinds| self.kinds(kinds)).transpose()?;
                keep(
                    &mut bounds.forbids,
                    clause,
                    test,
                    Forbid { rule, kinds, except: self.kinds(except)?, reason },
                );
            }
            Form::Limit { budgets, most, .. } => {
                let (budgets, most) =
                    (self.budgets_named(budgets)?, self.expect(most, scope, Type::Number)?);
                keep(&mut bounds.limits, clause, test, Limit { rule, budgets, most, reason });
            }
            _ => {}
        }
        Ok(())
    }
}
