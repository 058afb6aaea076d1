//! A mutation fuzzer for each parser. The tests run it briefly; for longer, run
//! `FUZZ_SECONDS=600 cargo test -p formats fuzz -- --ignored --nocapture`.

use crate::arrays::{floats, sparse};
use crate::{all_names, options};
use formats::{self as io, Format, Names, ReadError, ReadOptions};
use graph::{Partition, random};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::HashSet;
use std::time::Instant;

/// Pieces of syntax to splice in, separated by `~`.
const TOKENS: &str = "\n~\r~\r\n~\t~ ~,~;~|~\"~\"\"~#~#a~%~0~1~-1~007~1.0~0,5~1,234~1e308~1e-320~nan~\
    4294967295~4294967296~9999999999999999999~99999999999999999999~é~İ~\u{feff}~\u{a0}~\u{2028}~\x0c~\
    [~]~{~}~{'weight': 2}~<~>~</~/>~&~&amp;~&#0;~<![CDATA[~]]>~<!--~-->~source~target~weight~value~id~\
    label~vertex~cluster~node~edge~graph~total~111~% sym\n~# Nodes: 3 Edges: 3\n~*Vertices";

/// This target's seeds are binary, and built when it runs.
const NUMPY: &str = "NumPy";

struct Target {
    name: &'static str,
    seeds: &'static [&'static str],
    /// Reads the bytes with options that `choice` picks, and checks what it got.
    run: fn(bytes: &[u8], choice: u16) -> Result<(), ReadError>,
}

const TARGETS: [Target; 13] = [
    Target {
        name: "dense matrix",
        seeds: &["0 1 2 0\n1 0 1 0\n2 1 0 3\n0 0 3 0\n", ",a,b\na,0,2\nb,2,0\n"],
        run: |bytes, choice| graph(bytes, Format::Matrix, choice),
    },
    Target {
        name: "adjacency list",
        seeds: &["0 1 2\n1 2\n3\n", "a:,b,\"c\"\nb,c\n"],
        run: |bytes, choice| graph(bytes, Format::AdjacencyList, choice),
    },
    Target {
        name: "LGL",
        seeds: &["# a\nb 2\nc 1\n# b\nc\n# d\n"],
        run: |bytes, choice| graph(bytes, Format::Lgl, choice),
    },
    Target {
        name: "Pajek",
        seeds: &["*Vertices 2\n1 \"a\"\n2 b\n*Edges\n1 2 1\n*Arcslist\n1 2\n*Matrix\n0 1\n1 0\n"],
        run: |bytes, choice| graph(bytes, Format::Pajek, choice),
    },
    Target {
        name: "ARFF",
        seeds: &[
            "@relation r\n@attribute 'x' real\n@attribute class {a,b}\n@data\n1,a\n?,'b'\n2,b\n",
        ],
        run: points,
    },
    Target {
        name: NUMPY,
        seeds: &[],
        run: |bytes, choice| match choice % 4 {
            0 => points(bytes, choice),
            _ => graph(bytes, Format::Matrix, choice),
        },
    },
    Target {
        name: "edge list",
        seeds: &[
            "% sym\n% 3 3 3\n1 2 0.5\n2 3 1\n3 7 2\n",
            "Title;;\nSource;Target;Type;Weight\n\"a;\"\"b\";c;x;0,5\nc;d;;2\n",
            "# from\tto\na\tb\nb\t#c\n",
            "user,item,count\n1,1,2\n1,2,3\n2,1,1\n3,1,1\n",
            "0,1\n1,2\n0,2\n",
            "0 1 {'weight': 2}\n1 2 {}\n",
            ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n",
        ],
        run: |bytes, choice| graph(bytes, Format::EdgeList, choice),
    },
    Target {
        name: "Matrix Market",
        seeds: &[
            "%%MatrixMarket matrix coordinate real general\n% c\n3 3 3\n1 2 .5\n2 3 1\n3 3 2\n",
            "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n",
            "%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n",
        ],
        run: |bytes, choice| graph(bytes, Format::MatrixMarket, choice),
    },
    Target {
        name: "METIS",
        seeds: &["% c\n4 2\n2\n1 3\n2\n\n", "3 2 111 2\n1 1 1 2 5\n1 2 2 1 5 3 1\n1 0 0 2 1\n"],
        run: |bytes, choice| graph(bytes, Format::Metis, choice),
    },
    Target {
        name: "GML",
        seeds: &[
            "graph [ node [ id 1 label \"a&amp;\" c 1 g [ x 1 ] ] node [ id 0 label \"b\" c 2 ]\n\
                  edge [ source 1 target 0 value 2 ] edge [ source 0 target 1 weight 3 ] ]",
        ],
        run: |bytes, choice| graph(bytes, Format::Gml, choice),
    },
    Target {
        name: "GraphML",
        seeds: &["<graphml><key id='w' for='edge' attr.name='weight'><default>2</default></key>\n\
                  <graph><node id='a'><data key='c'>x&lt;</data></node><node id='b'><data key='c'>\
                  <![CDATA[y]]></data></node>\n<edge source='a' target='b'><data key='w'>3</data>\
                  </edge></graph></graphml>"],
        run: |bytes, choice| graph(bytes, Format::GraphMl, choice),
    },
    Target {
        name: "partition",
        seeds: &[
            "vertex,cluster\n0,a\n1,\n2,\"b,\"\n",
            "0 1\n1 1\n2 2\n",
            "class\nx\ny\nx\n",
            "a;1\nc;2\n",
            "0 1\n2\n",
        ],
        run: partition,
    },
    Target {
        name: "points",
        seeds: &[
            "id,x,y,class\np,1,2.5,a\nq,3,4,b\nr,0,1e3,a\n",
            "1,5\t\t2\t1\n3\t4\t2\n",
            ",0,1\n0,1.5,2\n",
        ],
        run: points,
    },
];

/// Up to two of the `settings`, and often none.
fn picked(settings: &str, choice: u16) -> ReadOptions {
    let pick = |bits: u16| settings.split(' ').nth(usize::from(bits % 24)).unwrap_or_default();
    options(&format!("{} {}", pick(choice >> 2), pick(choice >> 9)))
}

fn graph(bytes: &[u8], format: Format, choice: u16) -> Result<(), ReadError> {
    let settings = "duplicates=sum labels=c header=yes header=no columns=2,3 weight=none weight=3 two_mode=yes";
    let options =
        ReadOptions { format: (choice & 1 == 0).then_some(format), ..picked(settings, choice) };
    let file = io::parse_graph(bytes, "input", &options)?;
    let n = file.graph.vertex_count();
    assert!(n == file.names.len() && !file.summary().contains('\n'));
    assert!(file.graph.edges().all(|(_, _, weight)| weight > 0.0 && weight.is_finite()));
    assert!(file.truth.is_none_or(|truth| truth.vertex_count() == n));
    if (1..100).contains(&n) {
        let mut text = Vec::new();
        io::write_edges(&file.graph, &mut text).unwrap();
        assert_eq!(crate::read(text).unwrap().graph, file.graph);
        assert_labels_read_back(&file.names);
    }
    Ok(())
}

fn assert_labels_read_back(names: &Names) {
    assert_eq!(all_names(names).into_iter().collect::<HashSet<_>>().len(), names.len());
    let labels: Vec<_> = (0..names.len() as u32).map(|v| (v != 1).then_some(v % 3)).collect();
    let needed: Vec<_> = (0..names.len()).filter(|&v| v != 1).collect();
    let mut text = Vec::new();
    io::write_labels(names, &labels, &mut text).unwrap();
    let read = io::parse_partition(&text, "labels", names, &needed, &Default::default()).unwrap();
    assert_eq!(read, Partition::new(labels.into_iter().flatten().collect()));
}

fn partition(bytes: &[u8], choice: u16) -> Result<(), ReadError> {
    let settings = "truth_header=yes truth_header=no truth_columns=2,1 truth_columns=2 \
                    truth_format=pairs truth_format=labels truth_format=communities";
    let labelled = "graph [ node [ id 0 label a ] node [ id 1 label b ] node [ id 2 label c ] ]";
    let names = if choice & 1 == 0 { Names::numbered(3) } else { crate::read(labelled)?.names };
    assert_eq!(
        io::parse_partition(bytes, "input", &names, &[0, 2], &picked(settings, choice))?
            .vertex_count(),
        2
    );
    Ok(())
}

fn points(bytes: &[u8], choice: u16) -> Result<(), ReadError> {
    let settings = "labels=last labels=2 labels=class labels=none header=yes header=no columns=1-2";
    let file = io::parse_points(bytes, "input", &picked(settings, choice))?;
    assert!(file.points.values().iter().all(|x| x.is_finite()) && !file.summary().contains('\n'));
    assert!(file.points.count() > 0 && file.names.len() == file.points.count());
    assert!(file.truth.is_none_or(|truth| truth.vertex_count() == file.points.count()));
    assert_labels_read_back(&file.names);
    Ok(())
}

fn mutate(bytes: &mut Vec<u8>, donor: &[u8], tokens: &[&str], stream: &mut random::Stream) {
    let mut span = |length: usize, most: usize| {
        let start = stream.random_range(0..=length);
        start..length.min(start + stream.random_range(0..=most))
    };
    let (short, long, donated) =
        (span(bytes.len(), 2), span(bytes.len(), 40), span(donor.len(), 60));
    let (place, patch) = match stream.random_range(0..16) {
        0 => (long.start..bytes.len(), Vec::new()),
        1 => (short, vec![stream.random()]),
        2 | 3 => (short, Vec::new()),
        4 => (long, Vec::new()),
        5 => (long.clone(), bytes[long].repeat(stream.random_range(2..20))),
        6..9 => (short, donor[donated].to_vec()),
        _ => (short, tokens.choose(stream).unwrap().as_bytes().to_vec()),
    };
    bytes.splice(place, patch);
}

/// Mutates while `go_on(executions)`, breeding from inputs that were read or met a new message.
/// Returns the numbers of executions and of inputs that were read.
fn fuzz(target: &Target, seed: u64, go_on: impl Fn(usize) -> bool) -> (usize, usize) {
    const MAX_CORPUS: usize = 2000;
    let mut stream = random::stream(seed, target.name);
    let tokens: Vec<_> = TOKENS.split('~').collect();
    let mut corpus: Vec<_> = target.seeds.iter().map(|seed| seed.as_bytes().to_vec()).collect();
    if target.name == NUMPY {
        corpus.push(floats("2, 2", &[0.0, 1.0, 1.0, 0.0]));
        corpus.push(floats("3, 2", &[0.0, 1.0, 1.0, 2.0, 2.0, 3.0]));
        corpus.push(sparse("csr", [("indptr", &[0, 1, 3, 3]), ("indices", &[1, 0, 2])]));
    }
    let seeds = corpus.len();
    let (mut messages, mut executions, mut accepted) = (HashSet::new(), 0, 0);
    while go_on(executions) {
        executions += 1;
        let mut bytes = corpus.choose(&mut stream).unwrap().clone();
        for _ in 0..stream.random_range(1..4) {
            mutate(&mut bytes, corpus.choose(&mut stream).unwrap(), &tokens, &mut stream);
        }
        let choice = stream.random();
        let outcome = std::panic::catch_unwind(|| {
            let result = (target.run)(&bytes, choice);
            if let Err(error) = &result {
                assert!(!error.cause.contains('\n') && error.line <= Some(bytes.len() + 1));
            }
            result
        });
        let is_new = match outcome {
            Err(_) => panic!(
                "{} fails on {:?} with {choice}",
                target.name,
                String::from_utf8_lossy(&bytes)
            ),
            Ok(Ok(())) => {
                accepted += 1;
                true
            }
            Ok(Err(error)) => {
                let wording = error.cause.split('"').next().unwrap_or_default();
                messages.insert(wording.replace(char::is_numeric, ""))
            }
        };
        if is_new && bytes.len() < 2000 {
            if corpus.len() == MAX_CORPUS {
                corpus.swap_remove(stream.random_range(seeds..MAX_CORPUS));
            }
            corpus.push(bytes);
        }
    }
    (executions, accepted)
}

#[test]
fn mutated_files_are_read_consistently_or_refused() {
    for target in &TARGETS {
        let (executions, accepted) = crate::on_threads(1, || fuzz(target, 0, |done| done < 3000));
        assert!((30..executions).contains(&accepted), "{}: {accepted} were read", target.name);
    }
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn long_run() {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(60, |text| text.parse().unwrap());
    let start = Instant::now();
    std::thread::scope(|scope| {
        for target in &TARGETS {
            scope.spawn(move || {
                let go_on = |_| start.elapsed().as_secs() < seconds;
                let (executions, accepted) = crate::on_threads(1, || fuzz(target, seconds, go_on));
                println!("{}: {executions} executions, {accepted} read", target.name);
            });
        }
    });
}
