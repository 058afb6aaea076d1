//! Maximum flows in several networks on one graph, kept up to date while vertices are fixed.
//!
//! A network asks for a set `S` that holds the vertices fixed inside and none fixed outside, and has
//! the most *slack*: `allowance − capacity(S, Sᶜ) − Σ_{v ∉ S} supply⁺ − Σ_{v ∈ S} supply⁻`. That is
//! the allowance less a minimum cut. Fixing a vertex gives it an endless supply or demand, so the old
//! flow stays feasible, and only paths from that vertex can add to it.

use super::undoable::Undoable;
use graph::Graph;

/// No allowance, capacity or supply may pass this, which leaves room to add a few of them.
pub(super) const LARGEST: i64 = 1 << 59;
/// More than all flow together, since none is sent once the slack is gone.
const ENDLESS: i64 = 4 * LARGEST;

#[derive(Clone)]
pub(super) struct Network {
    /// In the order of [`Graph::edges`], and the same both ways.
    pub capacities: Vec<i64>,
    /// By vertex. A negative one is a demand.
    pub supplies: Vec<i64>,
    pub allowance: i64,
}

/// Where a network's numbers lie in [`Flows::cells`].
#[derive(Clone, Copy)]
struct Layout {
    /// The capacity left on each arc. Edge `e` has the arcs `2e` and `2e + 1`.
    room: usize,
    /// The supply left at each vertex.
    supply: usize,
    /// 1 for a vertex in the best set, and −1 for the others. No arc with room leaves that set,
    /// which holds all the supply that is left and none of the demand.
    side: usize,
    slack: usize,
    /// How many vertices are fixed, or −1 before the network's own demands are met.
    fixed: usize,
}

/// How a breadth-first search reached a vertex.
#[derive(Clone, Copy, Default)]
struct Link {
    parent: u32,
    /// The arc that would carry the flow between the two.
    arc: u32,
    /// The number of the search.
    search: u64,
}

pub(super) struct Flows<'a> {
    starts: &'a [usize],
    /// Each vertex's neighbours, with the arcs that lead to them.
    arcs: Vec<(u32, u32)>,
    layouts: Vec<Layout>,
    pub cells: Undoable,
    links: Vec<Link>,
    searches: u64,
    queue: Vec<u32>,
    /// Arcs looked at, and other work of that size.
    pub steps: u64,
    /// Past this many steps no more flow is sent, so a slack may be too high.
    pub limit: u64,
}

impl<'a> Flows<'a> {
    /// No flow is sent yet. The graph must have fewer than 2³¹ edges.
    pub fn new(graph: &'a Graph, networks: impl Iterator<Item = Network>, limit: u64) -> Self {
        let (n, starts) = (graph.vertex_count(), graph.rows().0);
        let (mut arcs, mut next) = (vec![(0, 0); starts[n]], starts.to_vec());
        for (edge, (u, v, _)) in graph.edges().enumerate() {
            for (from, to, arc) in [(u, v, 2 * edge), (v, u, 2 * edge + 1)] {
                arcs[next[from]] = (to as u32, arc as u32);
                next[from] += 1;
            }
        }
        let (mut values, mut layouts) = (Vec::new(), Vec::new());
        for network in networks {
            let (room, supply) = (values.len(), values.len() + arcs.len());
            let slack = supply + 2 * n;
            layouts.push(Layout { room, supply, side: supply + n, slack, fixed: slack + 1 });
            values.extend(network.capacities.iter().flat_map(|&capacity| [capacity; 2]));
            values.extend(network.supplies);
            values.extend(std::iter::repeat_n(1, n).chain([network.allowance, -1]));
        }
        let steps = 2 * values.len() as u64;
        let (cells, links) = (Undoable::new(values), vec![Link::default(); n]);
        Self { starts, arcs, layouts, cells, links, searches: 0, queue: Vec::new(), steps, limit }
    }

    /// Whether the best set of the last [`Self::slack`] holds this vertex.
    pub fn claims(&self, network: usize, vertex: usize) -> bool {
        self.cells.get(self.layouts[network].side + vertex) > 0
    }

    /// The most slack of any set that holds, of the `placed` vertices, just those of `cluster`; or 0
    /// if none has any. Between calls `placed` may only grow, unless the cells return to a mark.
    pub fn slack(&mut self, network: usize, placed: &[(usize, usize)], cluster: usize) -> i64 {
        let at = self.layouts[network];
        let fixed = usize::try_from(self.cells.get(at.fixed)).unwrap_or_else(|_| {
            for vertex in 0..self.links.len() {
                if self.cells.get(at.supply + vertex) < 0 {
                    self.drain(at, vertex, -1);
                }
            }
            self.steps += self.links.len() as u64;
            0
        });
        self.steps += (placed.len() - fixed) as u64;
        for &(vertex, own) in &placed[fixed..] {
            let sign = if own == cluster { 1 } else { -1 };
            self.cells.add(at.slack, (sign * self.cells.get(at.supply + vertex)).min(0));
            self.cells.set(at.supply + vertex, sign * ENDLESS);
            self.drain(at, vertex, sign);
            if self.cells.get(at.slack) <= 0 {
                self.cells.set(at.slack, 0);
                break;
            }
        }
        self.cells.set(at.fixed, placed.len() as i64);
        self.cells.get(at.slack).max(0)
    }

    /// Sends the supply of `root` to demands (`sign` 1), or meets its demand from supplies (−1). If
    /// some is left, all that it can still reach moves to its side.
    fn drain(&mut self, at: Layout, root: usize, sign: i64) {
        while self.cells.get(at.side + root) != sign
            && self.cells.get(at.supply + root) != 0
            && self.cells.get(at.slack) > 0
            && self.steps <= self.limit
        {
            if !self.augment(at, root, sign) {
                for &vertex in &self.queue {
                    self.cells.set(at.side + vertex as usize, sign);
                }
            }
        }
    }

    /// One breadth-first search from `root`, which sends flow along each path as it finds it.
    /// Returns false if there is no path, and then the queue has all that `root` reaches.
    fn augment(&mut self, at: Layout, root: usize, sign: i64) -> bool {
        self.searches += 1;
        self.links[root].search = self.searches;
        self.queue.clear();
        self.queue.push(root as u32);
        let (backwards, mut sent, mut next) = (u32::from(sign < 0), false, 0);
        while let Some(&parent) = self.queue.get(next) {
            next += 1;
            let from = parent as usize;
            if sent && self.room_to(at, root, from) == 0 {
                continue;
            }
            for index in self.starts[from]..self.starts[from + 1] {
                self.steps += 1;
                let (to, arc) = (self.arcs[index].0 as usize, self.arcs[index].1 ^ backwards);
                if (self.links[to].search == self.searches)
                    | (self.cells.get(at.room + arc as usize) == 0)
                    | (self.cells.get(at.side + to) == sign)
                {
                    continue;
                }
                self.links[to] = Link { parent, arc, search: 0 };
                if self.cells.get(at.supply + to) * sign < 0 {
                    sent = true;
                    self.send(at, root, to, sign);
                    if self.cells.get(at.slack) <= 0 || self.steps > self.limit {
                        return true;
                    } else if self.room_to(at, root, from) == 0 {
                        break;
                    } else if self.cells.get(at.room + arc as usize) == 0 {
                        continue;
                    }
                }
                self.links[to].search = self.searches;
                self.queue.push(to as u32);
            }
        }
        sent
    }

    /// How much the search's path between `root` and `vertex` can still carry.
    fn room_to(&mut self, at: Layout, root: usize, mut vertex: usize) -> i64 {
        let mut room = self.cells.get(at.supply + root).abs();
        while vertex != root {
            self.steps += 1;
            room = room.min(self.cells.get(at.room + self.links[vertex].arc as usize));
            vertex = self.links[vertex].parent as usize;
        }
        room
    }

    fn send(&mut self, at: Layout, root: usize, mut vertex: usize, sign: i64) {
        let wanted = self.cells.get(at.supply + vertex).abs().min(self.cells.get(at.slack));
        let amount = self.room_to(at, root, vertex).min(wanted);
        self.cells.add(at.slack, -amount);
        self.cells.add(at.supply + root, -sign * amount);
        self.cells.add(at.supply + vertex, sign * amount);
        while vertex != root {
            self.steps += 4;
            let Link { parent, arc, .. } = self.links[vertex];
            self.cells.add(at.room + arc as usize, -amount);
            self.cells.add(at.room + (arc ^ 1) as usize, amount);
            vertex = parent as usize;
        }
    }
}
