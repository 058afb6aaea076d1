//! NumPy's and SciPy's files, built here from their published layouts.

use crate::{assert_refused, edges_of, listed, options, read, read_with};
use formats::{Names, parse_partition, parse_points};
use std::io::Write;

fn npy(kind: &str, fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), &Vec::from_iter(data)].concat()
}

pub fn floats(shape: &str, values: &[f64]) -> Vec<u8> {
    npy("<f8", false, shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

fn integers(values: &[i32]) -> Vec<u8> {
    npy(
        ">i4",
        false,
        &format!("{},", values.len()),
        values.iter().flat_map(|value| value.to_be_bytes()),
    )
}

fn npz(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, data) in members {
        let (mut entry, config) = archive.new_file(&*format!("{name}.npy")).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(data).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// A 3 × 3 matrix with the entries 2, 2 and 5.
pub fn sparse(layout: &str, indices: [(&str, &[i32]); 2]) -> Vec<u8> {
    let mut members = vec![
        ("format", npy("|S3", false, "", layout.bytes())),
        ("shape", integers(&[3, 3])),
        ("data", floats("3,", &[2.0, 2.0, 5.0])),
    ];
    members.extend(indices.map(|(name, values)| (name, integers(values))));
    npz(&members)
}

#[test]
fn dense_arrays() {
    let matrix = floats("2, 2", &[0.0, 0.5, 0.5, 0.0]);
    assert_eq!(edges_of(&matrix), "0-1:0.5");
    assert_eq!(edges_of(npz(&[("arr_0", matrix.clone())])), "0-1:0.5");
    assert_eq!(edges_of(npy("|b1", false, "2, 2", [0, 1, 1, 0])), "0-1:1");
    let rounded = [0.0, 0.5, 0.5f32.next_up(), 0.0];
    assert_eq!(
        edges_of(npy("<f4", false, "2, 2", rounded.into_iter().flat_map(f32::to_le_bytes))),
        "0-1:0.5"
    );
    assert_eq!(edges_of(npy("|u1", true, "3, 2", [4, 5, 6, 5, 6, 7])), "4-5:1 5-6:1 6-7:1");
    assert_refused(read(floats("3, 2", &[4.0, 5.0, 5.0, f64::NAN, 5.0, 6.0])), 2, "missing value");
    assert_refused(read(&matrix[..matrix.len() - 1]), 0, "truncated");
    assert_refused(read(floats("99999999999, 99999999999", &[])), 0, "truncated");
    assert_refused(read(floats("1, 1, 1", &[1.0])), 0, "3 axes");
    assert_refused(read(npy("<c16", false, "1, 1", [0; 16])), 0, "real numbers");
    assert_refused(read(npz(&[("a", matrix.clone()), ("b", matrix)])), 0, "2 arrays");
}

#[test]
fn sparse_matrices() {
    let csr = |starts| sparse("csr", [("indptr", starts), ("indices", &[1, 0, 2])]);
    assert_eq!(edges_of(csr(&[0, 1, 3, 3])), "0-1:2 1-2:5");
    assert_refused(read(csr(&[0, 4, 3, 3])), 0, "damaged");
    let coordinates = [("row", &[0, 0, 2][..]), ("col", &[1, 1, 1])];
    assert_eq!(edges_of(sparse("coo", coordinates)), "0-1:4 1-2:5");
    assert_refused(read(sparse("dia", coordinates)), 0, "tocsr");
}

#[test]
fn points_and_labels() {
    let values = [0.1, 1e-300, f64::NAN, 2.0, -3.5, 4.0];
    let file = parse_points(&floats("3, 2", &values), "", &options("")).unwrap();
    assert_eq!((file.points.values(), file.set_aside), (&[0.1, 1e-300, -3.5, 4.0][..], 1));
    let labels =
        parse_partition(&integers(&[7, -1, 7]), "", &Names::numbered(3), &[0, 1, 2], &options(""));
    assert_eq!(labels.unwrap().labels(), [1, 0, 1]);
}

#[test]
fn large_integers_keep_all_their_digits() {
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| (1u64 << 60) + i);
    let expected = format!("{a}-{b}:1 {b}-{c}:1 {c}-{d}:1");
    for (kind, fortran, ends) in
        [("<i8", false, [a, b, b, c, c, d]), ("<u8", true, [a, b, c, b, c, d])]
    {
        let file = npy(kind, fortran, "3, 2", ends.into_iter().flat_map(u64::to_le_bytes));
        assert_eq!(listed(read_with(&file, "columns=1,2")), expected);
        assert_eq!(edges_of(&file), expected);
    }
    let file = npy("<i8", false, "3,", [a, b, a].into_iter().flat_map(u64::to_le_bytes));
    let labels = parse_partition(&file, "", &Names::numbered(3), &[0, 1, 2], &options(""));
    assert_eq!(labels.unwrap().labels(), [0, 1, 0]);
}
