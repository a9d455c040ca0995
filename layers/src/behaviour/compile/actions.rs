//! Compiling actions.

use super::names::{Names, each, positive};
use crate::Problem;
use crate::behaviour::extend::make;
use crate::behaviour::logic::CompiledAction;
use crate::behaviour::spec::{ActionSpec, Finding};

impl Names<'_> {
    pub(crate) fn actions(&self) -> Result<Vec<CompiledAction>, Problem> {
        each(&self.behaviour.actions, |action| &action.origin, |action| self.compile_action(action))
    }

    fn compile_action(&self, action: &ActionSpec) -> Result<CompiledAction, Problem> {
        let target = action.target.as_ref().map(|name| self.target(name)).transpose()?;
        let finds = target.map(|target| &self.behaviour.targets[usize::from(target)].finds);
        if !action.target_effects.is_empty() && !matches!(finds, Some(Finding::Agent { .. })) {
            return Err(Problem::new("`target_effects` needs a target that finds an agent"));
        }
        if action.depletes > 0.0 && !matches!(finds, Some(Finding::Place { .. })) {
            return Err(Problem::new("`depletes` needs a target that finds a place"));
        }
        let kinds = self.extensions.map(|it| (&it.actions, &it.closures.actions));
        let code = action.custom.as_ref().map(|custom| make(kinds, custom, &self.keys));
        Ok(CompiledAction {
            conditions: self.conditions(&action.conditions)?,
            effects: self.effects(&action.effects)?,
            target_effects: self.effects(&action.target_effects)?,
            until: self.conditions(&action.until)?,
            target,
            range: positive("range", action.range)?,
            mode: action.mode,
            patience: self.tick.steps(positive("patience", action.patience)?),
            depletes: self.ticks("depletes", action.depletes)?,
            fate: action.fate,
            drops: action.drops.as_ref().map(|kind| self.item_kind(kind)).transpose()?,
            is_ended_by_game: action.ended_by_game
                && self.extensions.is_none_or(|it| !it.has_no_game),
            code: code.transpose()?.flatten(),
        })
    }
}
