// The best local alignment of one query against each sequence of a database, stored letter by letter.
#define MAX_QUERY 64
#define MATCH 2
#define MISMATCH (-1)
#define GAP 2

__kernel void smith_waterman(__constant uchar *query, int query_length, __global const uchar *database,
                             __global const int *lengths, __global int *scores)
{
    int sequence = get_global_id(0), count = get_global_size(0);
    int row[MAX_QUERY];
    for (int j = 0; j < query_length; j++)
        row[j] = 0;
    int best = 0;
    for (int i = 0; i < lengths[sequence]; i++) {
        uchar letter = database[i * count + sequence];
        int diagonal = 0, left = 0;
        for (int j = 0; j < query_length; j++) {
            int score = diagonal + (query[j] == letter ? MATCH : MISMATCH);
            score = max(max(score, 0), max(row[j], left) - GAP);
            diagonal = row[j];
            row[j] = left = score;
            best = max(best, score);
        }
    }
    scores[sequence] = best;
}
