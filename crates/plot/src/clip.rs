//! Cutting paths down to a rectangle, by Sutherland and Hodgman's method.

use super::canvas::Rect;

type Point = [f64; 2];

/// The path, in which every stretch outside `rect` is replaced by one along its border.
pub fn clip(path: &[Point], rect: &Rect, is_closed: bool) -> Vec<Point> {
    let sides = [
        (0, rect.left, 1.0),
        (0, rect.right(), -1.0),
        (1, rect.top, 1.0),
        (1, rect.bottom(), -1.0),
    ];
    sides.into_iter().fold(path.to_vec(), |path, (axis, border, inward)| {
        let depth = |point: Point| inward * (point[axis] - border);
        let (mut kept, mut last) = (Vec::new(), path.last().copied().filter(|_| is_closed));
        for &point in &path {
            if let Some(last) = last.filter(|&last| (depth(last) < 0.0) != (depth(point) < 0.0)) {
                // From the end that is inside, since the other may be too far away for any digit.
                let [inside, outside] =
                    if depth(last) < 0.0 { [point, last] } else { [last, point] };
                let share = depth(inside) / (depth(inside) - depth(outside));
                kept.push([0, 1].map(|d| inside[d] + share * (outside[d] - inside[d])));
            }
            kept.extend((depth(point) >= 0.0).then_some(point));
            last = Some(point);
        }
        kept
    })
}
