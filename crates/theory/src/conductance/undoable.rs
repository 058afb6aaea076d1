//! An array of integers whose changes can be taken back.

pub(super) struct Undoable {
    values: Vec<i64>,
    /// The period in which each value last went into the log. It goes there once a period.
    logged_in: Vec<u64>,
    period: u64,
    log: Vec<(usize, i64)>,
}

impl Undoable {
    pub fn new(values: Vec<i64>) -> Self {
        Self { logged_in: vec![0; values.len()], values, period: 1, log: Vec::new() }
    }

    pub fn get(&self, index: usize) -> i64 {
        self.values[index]
    }

    pub fn set(&mut self, index: usize, value: i64) {
        if self.logged_in[index] != self.period {
            self.logged_in[index] = self.period;
            self.log.push((index, self.values[index]));
        }
        self.values[index] = value;
    }

    pub fn add(&mut self, index: usize, amount: i64) {
        self.set(index, self.values[index] + amount);
    }

    /// A name for the present state. The first state has the mark 0.
    pub fn mark(&mut self) -> usize {
        self.period += 1;
        self.log.len()
    }

    pub fn return_to(&mut self, mark: usize) {
        self.period += 1;
        for (index, value) in self.log.drain(mark..).rev() {
            self.values[index] = value;
        }
    }
}
