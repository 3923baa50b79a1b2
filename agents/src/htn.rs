//! A planner for hierarchical task networks: it expands tasks, first to last, until only actions are left.

/// How many steps the planner may make, so that a task that expands for ever is an error.
pub const MAX_STEPS: usize = 1 << 20;

/// One part of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<Task, Action> {
    /// It is expanded further.
    Task(Task),
    /// It goes into the plan.
    Action(Action),
}

/// One way to do a task.
#[derive(Clone, Debug)]
pub struct Method<Task, Action> {
    /// Whether it applies, given the facts that [`Domain::methods`] was shown.
    pub guard: bool,
    /// What it expands into, in order.
    pub steps: Vec<Step<Task, Action>>,
}

/// The facts of a world at one moment, which know its tasks and actions.
pub trait Domain: Clone {
    /// Something to achieve.
    type Task: Clone;
    /// Something to do.
    type Action: Clone;

    /// The ways to do a task, in the order to try them.
    fn methods(&self, task: &Self::Task) -> Vec<Method<Self::Task, Self::Action>>;

    /// The facts after an action, unless it fails.
    fn after(&self, action: &Self::Action) -> Option<Self>;
}

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPlan {
    /// Every choice of methods fails.
    Impossible,
    /// The search went past [`MAX_STEPS`].
    TooLarge,
}

/// A way to go on. Its agenda is a chain through the planner's steps, so branches share their tails.
struct Branch<Facts> {
    facts: Facts,
    agenda: Option<usize>,
    planned: usize,
}

/// The first plan for `task`, backtracking over every method whose guard holds.
pub fn plan<Facts: Domain>(facts: Facts, task: Facts::Task) -> Result<Vec<Facts::Action>, NoPlan> {
    let mut steps = vec![(Step::Task(task), None)];
    let mut branches = vec![Branch { facts, agenda: Some(0), planned: 0 }];
    let mut actions = Vec::new();
    for _ in 0..MAX_STEPS {
        let Branch { facts, agenda, planned } = branches.pop().ok_or(NoPlan::Impossible)?;
        actions.truncate(planned);
        let Some(first) = agenda else { return Ok(actions) };
        match steps[first].clone() {
            (Step::Action(action), agenda) => {
                branches.extend(facts.after(&action).map(|facts| Branch { facts, agenda, planned: planned + 1 }));
                actions.push(action);
            }
            (Step::Task(task), rest) => {
                for method in facts.methods(&task).into_iter().filter(|method| method.guard).rev() {
                    let agenda = method.steps.into_iter().rfold(rest, |next, step| {
                        steps.push((step, next));
                        Some(steps.len() - 1)
                    });
                    branches.push(Branch { facts: facts.clone(), agenda, planned });
                }
            }
        }
    }
    Err(NoPlan::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::{Domain, Method, NoPlan, Step, plan};

    /// What is still owed, to be paid exactly in these coins.
    #[derive(Clone)]
    struct Debt(u32, &'static [u32]);

    impl Domain for Debt {
        type Task = ();
        type Action = u32;

        fn methods(&self, (): &()) -> Vec<Method<(), u32>> {
            let pay = |&coin| Method { guard: self.0 > 0, steps: vec![Step::Action(coin), Step::Task(())] };
            self.1.iter().map(pay).chain([Method { guard: self.0 == 0, steps: vec![] }]).collect()
        }

        fn after(&self, coin: &u32) -> Option<Self> {
            Some(Self(self.0.checked_sub(*coin)?, self.1))
        }
    }

    #[test]
    fn it_takes_the_first_methods_that_lead_to_a_whole_plan() {
        assert_eq!(plan(Debt(10, &[5, 3]), ()), Ok(vec![5, 5]));
        assert_eq!(plan(Debt(11, &[5, 3]), ()), Ok(vec![5, 3, 3]));
        assert_eq!(plan(Debt(9, &[5, 3]), ()), Ok(vec![3, 3, 3]));
        assert_eq!(plan(Debt(0, &[5, 3]), ()), Ok(vec![]));
    }

    #[test]
    fn it_says_why_there_is_no_plan() {
        assert_eq!(plan(Debt(7, &[5, 3]), ()), Err(NoPlan::Impossible));
        assert_eq!(plan(Debt(1, &[0]), ()), Err(NoPlan::TooLarge));
    }
}
