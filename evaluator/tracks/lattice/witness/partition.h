// Divides the graph into parts: the pieces that no working link joins.
#pragma once
#include "links.h"
#include "part.h"

static Node *root_of(Node *node) {
    while (node->parent) {
        if (node->parent->parent) node->parent = node->parent->parent;
        node = node->parent;
    }
    return node;
}

// Sources never run out and sinks never fill, so sharing one joins nothing.
INLINE bool has_state(const Port *port) {
    return port->entity->type != SOURCE && port->entity->type != SINK;
}

// Joins the nodes that a link touches, and returns their root.
static Node *join_ports(Link *link) {
    Node *root = nullptr;
    for (u32 side = 0; side < 2; side++) FOR_PORTS(port, side ? link->to : link->from) {
        if (!has_state(port)) continue;
        Node *other = root_of(port->node);
        if (!root) root = other;
        else if (other != root) other->parent = root;
    }
    return root ? root : NEW(Node, 1);
}

static Part *part_of(Node *node) {
    Node *root = root_of(node);
    if (root->part) return root->part;
    Part *part = root->part = NEW(Part, 1);
    part->agenda = empty_agenda;
    return PUSH(parts, part, next);
}

static void find_parts(void) {
    FOR_LINKS(link, phase) {
        link->cargo = find_cargo(link);
        if (link->cargo) link->root = join_ports(link);
    }
    FOR_LINKS(link, phase) if (link->cargo) part_of(link->root)->size++;
}
