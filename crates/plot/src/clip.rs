//! Cutting paths down to a frame, by Sutherland and Hodgman's method.
//!
//! Plotters instead moves each outside point onto the frame, which bends the lines that lead to it.

type Point = [f64; 2];

/// The pieces of a path that lie between the `ends` of each axis. A polygon stays in one piece.
pub fn clip(path: &[Point], ends: [(f64, f64); 2], is_polygon: bool) -> Vec<Vec<Point>> {
    let mut pieces = vec![path.to_vec()];
    for (axis, (low, high)) in ends.into_iter().enumerate() {
        // A line along the frame stays, whichever way its position was rounded.
        let slack = 1e-9 * (high - low);
        for (border, inward) in [(low - slack, 1.0), (high + slack, -1.0)] {
            let depth = |point: Point| inward * (point[axis] - border);
            let mut kept = Vec::new();
            for path in &pieces {
                let (mut piece, mut last) =
                    (Vec::new(), path.last().copied().filter(|_| is_polygon));
                for &point in path {
                    if let Some(last) =
                        last.filter(|&last| (depth(last) < 0.0) != (depth(point) < 0.0))
                    {
                        // From the nearer end, since the other may be too far away for any digit.
                        let nearer = depth(last).abs() < depth(point).abs();
                        let [near, far] = if nearer { [last, point] } else { [point, last] };
                        let share = depth(near) / (depth(near) - depth(far));
                        let mut crossing = [0, 1].map(|d| near[d] + share * (far[d] - near[d]));
                        crossing[axis] = border;
                        piece.push(crossing);
                    }
                    if depth(point) >= 0.0 {
                        piece.push(point);
                    } else if !is_polygon && !piece.is_empty() {
                        kept.push(std::mem::take(&mut piece));
                    }
                    last = Some(point);
                }
                kept.push(piece);
            }
            pieces = kept;
        }
    }
    pieces.retain(|piece| piece.len() > 1);
    pieces
}
