//! How a problem turns case results into a score.

#[derive(Debug, Clone, Default)]
pub enum Scoring {
    /// 100 for passing every case, otherwise 0.
    #[default]
    PassFail,
    Subtasks(Vec<Subtask>),
}

/// Earns its points when all its cases pass. A case may belong to several.
#[derive(Debug, Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// Indices into `Problem::cases`.
    pub cases: Vec<usize>,
}
