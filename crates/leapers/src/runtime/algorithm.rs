//! The names of the solvers and of their fast paths. A test can force or disable each, and count how often it ran.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Algorithm {
    // The solvers.
    ComponentCheck,
    Regions,
    Periodic,
    ClosedForm,
    DirectPath,
    EachPair,
    LatticeCheck,
    Scaling,
    Window,
    AStar,
    JumpPoint,
    TableAStar,
    IntegerSweep,
    FloatSweep,
    EdgeSweep,
    Bfs,
    Dijkstra,

    // Parts of the bit-parallel breadth-first search.
    Lattice,
    SparseStep,
    DenseStep,
    Stencil,
    SplitColors,
    ByteGrid,
    Bidirectional,
    /// A path is traced from the square at which the two searches meet.
    HalfPaths,
    /// The two searches are in a long corridor, and give way to a field.
    CorridorField,

    /// Jump point search reads its jumps from the index.
    JumpTable,

    /// The tile sweep stores distances past 16 bits relative to a base.
    RaisedBase,
    /// The tile sweep orders its tiles by the landmarks of the index.
    LandmarkSweep,

    // Parts of Dijkstra's search: unit edge costs, the bucket queue, and the heap for a bucket that keeps refilling.
    Levels,
    /// Levels on a small board that wraps take their moves from a table of rows and columns.
    WrapTable,
    Buckets,
    BucketHeap,

    /// A field is computed in bands of rows, on several threads.
    Bands,
    /// A field is computed as one window for each cluster of sources.
    Clusters,
    /// A path is traced through move counts.
    UnitPath,
    /// A field's paths are counted in order of move counts.
    UnitCounts,
    // Fast paths that find many of a field's steps at once.
    UnitSteps,
    RowLinks,
    PatchLinks,
    RiderLinks,
    /// A batch of pairs builds an index of its own.
    PairIndex,
    /// Paths are counted with the large factors set aside.
    Factors,
    /// A rider's field counts its paths through one node for each segment.
    RiderSegments,
    // Components are labeled by union-find on runs, or by flood fill, which leaves a large component to a field.
    RunLabels,
    FloodFill,
    ComponentField,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AlgorithmSet(u64);

impl AlgorithmSet {
    #[inline]
    pub fn contains(self, algorithm: Algorithm) -> bool {
        self.0 >> algorithm as u32 & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, algorithm: Algorithm) {
        self.0 |= 1 << algorithm as u32;
    }
}
