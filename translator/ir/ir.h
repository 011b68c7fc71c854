/* The intermediate representation: structured control flow over scalar values.
 *
 * A node is an operation and the value that it gives. A value is visible from its node to the end of its block, as in
 * C. What changes lives in a Variable, or in an Object if it needs an address.
 */
#ifndef OCL2C_IR_IR_H
#define OCL2C_IR_IR_H

#include "compilation.h"
#include "ir/type.h"
#include "reflect/record.h"

typedef enum Op {
#define OP(enumerator, name, operands, traits, symbol) OP_##enumerator,
#include "ir/ops.def"
#undef OP
    OP_COUNT
} Op;

enum { PURE = 1, COMMUTES = 2, COMPARES = 4, READS = 8, WRITES = 16, NESTS = 32 };

typedef struct OpInfo {
    const char *name;
    int operands;
    unsigned traits;
    const char *symbol;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

typedef enum Query {
    /* Of dimension `index`, from 0 to 2. */
    QUERY_GLOBAL_ID,
    QUERY_LOCAL_ID,
    QUERY_GROUP_ID,
    QUERY_LOCAL_SIZE,
    QUERY_ENQUEUED_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_GLOBAL_SIZE,
    QUERY_GLOBAL_OFFSET,
    QUERY_GROUP_FIRST,
    /* Of the launch. */
    QUERY_DIMENSIONS,
    QUERY_SUB_GROUP_SIZE, /* until settle.c */
    QUERY_ARGUMENT_BYTES, /* of kernel parameter `index` */
    /* Where scratch memory lies. A private object whose address becomes a number lies there too. */
    QUERY_LOCAL_MEMORY,
    QUERY_LOCAL_BYTES,
    QUERY_PRIVATE_MEMORY,
    QUERY_PRIVATE_BYTES,
    /* Made by passes. */
    QUERY_GLOBAL_INDEX, /* the global id less the offset */
    QUERY_DISJOINT,     /* nonzero if OCL2C_ASSUMES_DISJOINT holds for the launch */
    QUERY_ITEM_SLOTS,   /* the length of an array with an element for each work-item of the group */
    QUERY_GANG_SLOT,    /* a work-item's place in its gang */
    QUERY_GANG_SLOTS,
    QUERY_COUNT
} Query;

typedef enum Atomic {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_EXCHANGE,
    ATOMIC_SWAP, /* compare and swap */
} Atomic;

/* Where the lanes of a vector load or store lie. */
typedef enum Access {
    ACCESS_CONTIGUOUS,
    ACCESS_BLENDED,   /* contiguous, and a masked store may rewrite the lanes that it skips */
    ACCESS_FIRST,     /* contiguous, and only a number of lanes from the first on */
    ACCESS_TRIMMED,   /* contiguous, but for a number of bytes at the end that must not be read */
    ACCESS_STRIDED,   /* a number of bytes apart */
    ACCESS_INDEXED,   /* at I32 indices times `scale` */
    ACCESS_INDEXED64, /* at I64 byte offsets */
} Access;

/* Where a private object lives. */
typedef enum Storage {
    STORAGE_STACK,
    STORAGE_GANG, /* scratch memory, one copy for each work-item of a gang */
    STORAGE_ITEM, /* scratch memory, one copy for each work-item of the group */
} Storage;

/* Vectors with as many lanes as a register has of `lane_bytes`, up to `most_lanes`. Zero for scalars. */
typedef struct Width {
    uint8_t lane_bytes, most_lanes;
} Width;

/* The work-items that run together in a region. */
typedef struct Gang {
    Width width;
    uint8_t vectors, rows;
    bool has_masked_tail; /* else leftover work-items run one at a time */
    bool is_always_masked;
} Gang;

/* Inclusive bounds of an integer. A U64 that may pass INT64_MAX has the bounds of an I64. */
typedef struct Range {
    int64_t low, high;
} Range;

/* How far a function has come through the pipeline. passes/phases.c says what holds in each phase, and checks it. */
typedef enum Phase {
    PHASE_SOURCE,
    PHASE_INLINED,
    PHASE_ONE_REGION,
    PHASE_REGIONS,
    PHASE_SCHEDULED,
    PHASE_PLACED,
    PHASE_VECTORISED,
} Phase;

typedef uint8_t Dimensions; /* bit d stands for dimension d */
enum { ALL_DIMENSIONS = 7 };

typedef struct Node Node;
typedef struct Function Function;
typedef struct Object Object;
typedef struct Footprint Footprint;
typedef LIST(Node *) NodeList;

typedef struct Block {
    Node *first, *last;
    Node *owner;  /* NULL for a function's body */
    bool is_open; /* during a walk: its values are visible */
} Block;

typedef struct Variable {
    int id;
    const char *name;
    Scalar type;
    Width width;
    bool is_library; /* its name is a built-in's, which its values don't take */
    bool is_result;
    bool is_declared; /* by the source, so that it holds nothing at first */
    bool is_shared;   /* one for the work-group; every work-item that sets it gives the same value */
} Variable;

/* An address inside an object's initial bytes. */
typedef struct Relocation {
    int64_t offset;
    Object *target;
    int64_t addend;
} Relocation;

/* Named memory. Private and local objects belong to a function; global and constant ones to the module. */
struct Object {
    int id;
    const char *name;
    const Type *type;
    Space space;
    int64_t alignment;
    Location location;
    unsigned char *initial; /* type->bytes of them; NULL for zeros, and for private and local objects */
    LIST(Relocation) relocations;
    bool is_string, is_library;
    bool is_interleaved;  /* of a private one: its copies may lie element by element; set by note_layouts() */
    const Object *origin; /* of a local object that inlining copied: all its copies in a function are one */
    Storage storage;
    int64_t offset; /* in scratch memory; for STORAGE_ITEM, per work-item */
};

struct Node {
    Op op;
    Scalar type; /* of the result; VOID if it has none */
    int id;      /* unique in its function, and below the function's node_count */
    int operand_count;
    Node **operands;
    Block *parent;
    Node *previous, *next;
    Location location;
    const char *name; /* from the source, if it has one there */
    union {
        uint64_t bits;      /* CONSTANT: an integer extended by its sign, or a float's own bits */
        int64_t scale;      /* OFFSET */
        uint64_t format;    /* PARAMETER: an image's OCL2C_FORMAT_BITS, if they are known */
        Variable *variable; /* GET, SET */
        Object *object;     /* ADDRESS */
        Function *callee;   /* CALL */
        const char *symbol; /* CALL_MATH, CALL_C */
        Node *target;       /* BREAK, GOTO */
        Query query;        /* QUERY */
        Atomic atomic;      /* ATOMIC */
        Gang gang;          /* REGION */
    };
    int index;            /* PARAMETER, QUERY, RESULT, FIELD */
    Space space;          /* LOAD, STORE, ATOMIC */
    bool is_volatile;     /* LOAD, STORE */
    bool is_atomic;       /* a volatile LOAD or STORE that the source makes with an atomic function */
    bool never_overflows; /* a signed ADD, SUB, MUL, NEG or CONVERT that overflows only where the source may not */
    bool is_speculative;  /* moved to where it may overflow after all, for a result that is then unused */
    bool is_likely;       /* IF */
    bool is_lockstep;     /* BARRIER: only for the work-items that reach it together */
    bool waits;           /* LOOP, CALL: it may not end until another work-item has acted */
    bool is_in_word;      /* LOAD: the source also reads the four bytes that start `index` bytes before it */
    bool is_masked;       /* VECTOR_LOAD, VECTOR_STORE */
    uint8_t fields;       /* likewise: neighbouring elements per lane */
    Access access;        /* likewise */
    Width width;
    Block *body, *otherwise; /* IF, LOOP, BLOCK */
    /* Bookkeeping of edit.h and range.h. */
    Node *replacement, *copy;
    Range range;
    bool has_range;
};

/* A parameter as the kernel's caller sees it. */
typedef struct KernelParameter {
    const char *name;
    const Type *type;
    const char *spelling; /* of its type, as declared */
    Location location;
    bool is_restrict, is_volatile;
    bool is_read, is_written; /* of a buffer or image; found by a pass */
} KernelParameter;

typedef struct ArgumentFact {
    int index;
    uint64_t bits; /* as those of a CONSTANT, or a `format` */
    const char *option;
} ArgumentFact;

/* What the options say of a kernel's launches, which the runtime then checks. A size of zero is open. */
typedef struct KernelFacts {
    unsigned assumptions;
    uint64_t local_size[3], global_size[3];
    LIST(ArgumentFact) arguments;
} KernelFacts;

/* Parameters and the result are scalars: a vector is passed as its components, a struct by the address of a copy, and
 * either is returned through a pointer. A kernel is never called, and has one PARAMETER per KernelParameter: the value
 * of a scalar, sampler, pointer or image, and the address of the caller's read-only vector or struct. */
struct Function {
    const char *name;
    Location location;
    NodeList parameters;
    LIST(Variable *) results; /* returned at the end of the body. Only by_value.c makes more than one. */
    Block body;
    LIST(Variable *) variables; /* indexed by id */
    LIST(Object *) objects;     /* indexed by id */
    int node_count;
    Phase phase;
    bool is_library; /* a built-in: it ends, and reads only valid memory, whatever numbers it is given */
    bool is_kernel;
    bool is_noinline;
    LIST(KernelParameter) signature;
    uint64_t required_size[3]; /* by its source or its facts */
    int sub_group_size;
    KernelFacts facts;
    bool has_whole_groups;  /* the local size divides the global size */
    const char *attributes; /* of a kernel, as declared */
    bool is_pure;           /* its result depends on its parameters alone, and it has no effect */
    bool needs_mask;        /* pure, but not safe for the values of inactive lanes */
    bool *writes_through;   /* by parameter, if it is no kernel */
    Footprint *footprints;  /* likewise */
    bool keeps_to_footprints, may_reach_private;
    bool may_run_in_lanes;          /* it needs no memory of its own, and no other work-item watches it */
    const bool *uniform_parameters; /* while a vector form is made of it */
    bool waits;                     /* some node in it does */
    LIST(Function *) versions;      /* of a kernel, in the order to try them; of a helper, its vector forms */
    Width width;                    /* of a vector form */
    /* Of a kernel's version, for its ocl2c_version. */
    const char *version_name;
    unsigned assumptions;
    bool is_fallback; /* for ranges so large that hardly any launch needs it */
    Dimensions swept; /* by its regions; work-items that differ only along others do exactly the same */
    bool sees_groups;
    bool shuns_packs;       /* they are disabled */
    bool has_inner_vectors; /* the C compiler should try to vectorise its loops */
    int lane_dimension, row_dimension;
    int64_t local_bytes, gang_bytes, item_bytes, cost, tile[3];
    int64_t fewest_items; /* along the lanes, to repay them; zero if no other version could run instead */
    Gang widest_gang;
};

/* What the user wrote above or beside a line of code, less the marks of a comment. */
typedef struct Comment {
    int line;
    StringList lines;
} Comment;

typedef LIST(Comment) Comments; /* in the order of their lines */

typedef struct Module {
    Compilation *compilation;
    LIST(Function *) functions; /* callees before their callers, kernels in the source's order */
    LIST(Object *) objects;     /* indexed by id */
    Table comments;             /* Comments, by the file of a Location */
    Span pieces;                /* under --reflect: the preprocessed source */
    Table copies;               /* of functions, for the formats of their images or for calls by value */
    bool allows_non_uniform_groups;
    bool flushes_subnormals;
} Module;

static inline bool has_trait(const Node *node, unsigned traits)
{
    return (op_info[node->op].traits & traits) != 0;
}

/* The loop's body may remove or move `node`. */
#define FOR_EACH_NODE(node, block) \
    for (Node *node = (block)->first, *node##_next = node ? node->next : NULL; node; \
         node = node##_next, node##_next = node ? node->next : NULL)

/* Visits every node inside `block`, each before those nested in it. The loop's body must leave `node` in place. */
#define FOR_EACH_NESTED(node, block) for (Node *node = (block)->first; node; node = next_nested(node, block))
Node *next_nested(const Node *node, const Block *root);

/* A NULL `before` means the end of the block. */
void insert_node(Block *block, Node *before, Node *node);
void remove_node(Node *node);
/* Moves the nodes from `first` up to, but not including, `end` (NULL: the rest of their block). */
void move_nodes(Node *first, const Node *end, Block *block, Node *before);
/* Whether `node` stands inside `ancestor`, at any depth. */
bool is_inside(const Node *node, const Node *ancestor);
bool stands_in(const Node *node, const Block *block);

Variable *add_variable(Arena *arena, Function *function, const char *name, Scalar type);
void add_result(Arena *arena, Function *function, Variable *variable);
/* That of the first, which is the type of a call too. */
Scalar result_type(const Function *function);
/* Adds it to `function`, or to the module if the space is global or constant. */
Object *add_object(Module *module, Function *function, const char *name, const Type *type, Space space);

#endif
