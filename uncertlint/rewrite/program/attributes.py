"""Whether an object can be given one more attribute, kept in step with one that it has."""

from uncertlint.flow import Node
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.vocabulary import listed


def own_stores(context: Context, attribute: Node) -> tuple[Node, ...]:
    """All that sets `self.x`, if that is known and in this module, and a new attribute would go unnoticed."""
    project = context.project
    stores = tuple(project.stores(attribute))
    are_own = all(
        store.op == "set_attribute" and store.args[0].name == "self" and store.module is context.module
        for store in stores
    )
    classes = {cls for each in (attribute, *stores) if (outer := each.scope.parent) and (cls := outer.node)}
    if not are_own or project.callees(attribute) or context.names.looks_at_attributes:
        return ()
    is_watched = any(watches_attributes(context, cls) for cls in classes)
    return () if is_watched or (has_namesakes(context, attribute, stores) and is_mixed(context, classes)) else stores


def bases_of(cls: Node) -> list[Node]:
    return [each for each in cls.args if each.op != "keyword"] if cls.op == "class" else []


def watches_attributes(context: Context, cls: Node) -> bool:
    names = (
        (context.project.dotted(part) or part.name).rpartition(".")[2] for each in cls.args for part in each.walk()
    )
    if any(listed(name, "watchful_classes") for name in names):
        return True
    workspace = context.project.workspace
    is_inherited = any(context.project.bound_value(base).op == "class" for base in bases_of(cls))
    return is_inherited and bool(workspace.paths_with("member", "__setattr__"))


def has_namesakes(context: Context, attribute: Node, stores: tuple[Node, ...]) -> bool:
    """Whether another class has a member of this name."""
    module, name = context.module, attribute.name
    elsewhere = any(path != module.path for path in context.project.workspace.paths_with("member", name))
    return elsewhere or name in context.names.class_level or len(module.named("set_attribute", name)) > len(stores)


def is_mixed(context: Context, classes: set[Node]) -> bool:
    """Whether a class with several bases may join these to one that knows nothing of them."""
    workspace = context.project.workspace
    paths = {path for cls in classes for path in workspace.paths_with("base", cls.name)}
    modules = filter(None, (context.module, *map(workspace.module, sorted(paths))))
    return any(len(bases_of(cls)) > 1 for module in modules for cls in module.nodes("class"))
