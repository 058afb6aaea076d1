//! Graph Laplacians: eigensolvers, polynomial filters and eigenvalue counts.
