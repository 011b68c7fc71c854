// One level of a breadth-first search: each vertex of the frontier offers itself as parent to its unvisited neighbours.
typedef struct {
    int first_edge, edge_count;
} Vertex;

__kernel void bfs(__global const Vertex *vertices, __global const int *edges, __global const int *levels,
                  __global int *parents, int level, int count)
{
    int v = get_global_id(0);
    if (v < count && levels[v] == level) {
        Vertex vertex = vertices[v];
        for (int e = vertex.first_edge; e < vertex.first_edge + vertex.edge_count; e++) {
            int neighbour = edges[e];
            if (levels[neighbour] < 0)
                atomic_max(&parents[neighbour], v);
        }
    }
}
