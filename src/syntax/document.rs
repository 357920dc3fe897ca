//! Builds a whole file: its heading, the files that it names, its items and its tests.

use super::clause::Body;
use super::layout::{self, Entry, Statement, Text};
use super::node::{self, Node, Parsed, Rule};
use super::phrase::{self, Setting};
use super::step::{Reader, finished};
use super::tree::{
    Document, Edit, Form, Heading, Item, Kind, Name, Parameter, Reference, Role, Test, Value,
    ValueType,
};
use crate::source::{Code, Diagnostic, Span, key};

const LANGUAGE_VERSION: i64 = 1;

/// Reads as much of a file as it can, and gives every error in the rest.
pub fn parse(text: &str, span: Span) -> (Document, Vec<Diagnostic>) {
    let mut document = Document { span, ..Document::default() };
    let entries = match layout::read(text, span) {
        Ok(entries) => entries,
        Err(error) => return (document, vec![error]),
    };
    let mut reader = Reader::default();
    for entry in &entries {
        match entry {
            Entry::Statement(statement) => {
                if let Err(error) = reader.top(statement, &mut document) {
                    reader.errors.push(error);
                    let words =
                        statement.head.text.split(|c: char| !c.is_alphanumeric() && c != '_');
                    document.unread.extend(words.take(3).map(key));
                }
            }
            Entry::Test { name, lines } => document.tests.push(Test {
                name: node::unquote(name.text),
                span: name.span,
                lines: lines.clone(),
            }),
        }
    }
    if document.heading.is_none() && reader.errors.is_empty() {
        let first = layout::statements(&entries).next();
        reader.errors.push(
            Diagnostic::error(Code::Heading, "This file does not say what it is")
                .at(first.map_or(span, |statement| statement.head.span))
                .help("Start it with `ruleset \"Title\"` or `house rule \"Title\"`."),
        );
    }
    (document, reader.errors)
}

impl Reader {
    fn top(&mut self, statement: &Statement, document: &mut Document) -> Parsed<()> {
        let (text, block) = (statement.head, statement.block.as_deref());
        if let Some(phrase) = phrase::find(phrase::OPENERS, text) {
            let (node, rest) = node::read(phrase.rule, text, phrase.example)?;
            finished(rest, block, phrase.example)?;
            return opener(&node, document);
        }
        let edits = phrase::EDITS.iter().zip([Edit::Change, Edit::Replace, Edit::Remove]);
        let (edit, text) = match edits.into_iter().find(|(word, _)| text.starts_with_word(word)) {
            Some((_, edit)) => (edit, text.after_word()),
            None => (Edit::Declare, text),
        };
        let mut kinds = Kind::ALL.iter().zip(phrase::ITEMS);
        let (&kind, phrase) = kinds
            .find(|(kind, _)| text.starts_with_word(kind.word()))
            .ok_or_else(|| unknown_item(text, edit))?;
        let (node, rest) = node::read(phrase.rule, text, phrase.example)?;
        let mut body = Body { kind, clauses: Vec::new(), steps: Vec::new(), steps_span: None };
        first_line(&node, &mut body)?;
        let more = rest.strip(',').unwrap_or(rest);
        if edit == Edit::Remove {
            finished(node.source().after_word().after_word(), block, "remove action shove")?;
            finished(rest, None, "remove action shove")?;
        } else if more.is_empty() {
            self.block(block.unwrap_or_default(), &mut body);
        } else if more.text.starts_with(char::is_alphabetic) {
            self.clauses(more, block, true, &mut body)?;
        } else {
            return Err(node::unexpected(more, phrase.example));
        }
        let name = node.name()?;
        let empty_flow = (kind == Kind::Flow && block.is_some()).then_some(name.span);
        if let Some(span) = body.steps_span.or(empty_flow) {
            let steps = std::mem::take(&mut body.steps);
            body.add("steps", Form::Steps(steps), span);
        }
        document.items.push(Item { edit, kind, name, clauses: body.clauses });
        Ok(())
    }
}

fn unknown_item(text: Text, edit: Edit) -> Diagnostic {
    if edit == Edit::Declare {
        return phrase::unknown(text, Setting::Top);
    }
    let first = text.first_word();
    Diagnostic::error(Code::UnknownKeyword, "Say what kind of rule this is, and then its name")
        .at(first.span)
        .or_help(crate::source::did_you_mean(first.text, Kind::ALL.iter().map(|kind| kind.word())))
        .help("For example: `change roll quickness { at start of round }`")
}

fn opener(node: &Node, document: &mut Document) -> Parsed<()> {
    let mut references = node.all(Rule::ruleset_name).map(|name| Reference {
        target: name.text().unwrap_or_else(|_| name.source().text.to_owned()),
        span: name.span(),
    });
    match node.rule() {
        Rule::heading => {
            if let Some(first) = &document.heading {
                return Err(Diagnostic::error(Code::Heading, "A file has only one heading")
                    .at(node.span())
                    .label(first.span, "the first")
                    .help("Put each ruleset or house rule in a file of its own."));
            }
            let role = node.which(&[
                (Rule::ruleset_, Role::Ruleset),
                (Rule::house_, Role::HouseRule),
                (Rule::part_, Role::Part),
            ])?;
            document.heading = Some(Heading { role, title: node.text()?, span: node.span() });
        }
        Rule::about => {
            document.about = format!("{} {}", document.about, node.text()?).trim().into()
        }
        Rule::language if node.get(Rule::number)?.as_number()? != LANGUAGE_VERSION => {
            let message = format!("This turnwise reads only language {LANGUAGE_VERSION}");
            let error = Diagnostic::error(Code::LanguageVersion, message).at(node.span());
            return Err(error.help("Install a newer turnwise to run this file."));
        }
        Rule::usual_base => document.usual_base = references.next(),
        Rule::uses => document.uses.extend(references),
        Rule::conflicts => {
            let reason = node.text()?;
            document.conflicts.extend(references.map(|other| (other, reason.clone())));
        }
        _ => {}
    }
    Ok(())
}

fn first_line(node: &Node, body: &mut Body) -> Parsed<()> {
    for part in node.children() {
        let (word, form) = match part.rule() {
            Rule::description => ("description", Form::Description(part.as_text())),
            Rule::text => ("description", Form::Prompt(node.template()?)),
            Rule::value_type => ("type", Form::Type(value_type(&part))),
            Rule::expression => ("value", Form::Value(Value::Main, part.as_expression()?)),
            Rule::parameters => {
                let parameters = part.all(Rule::parameter).map(parameter);
                ("parameters", Form::Parameters(parameters.collect::<Parsed<_>>()?))
            }
            _ => continue,
        };
        body.add(word, form, part.span());
    }
    Ok(())
}

fn parameter(node: Node) -> Parsed<Parameter> {
    let value_type = value_type(&node.get(Rule::value_type)?);
    Ok(Parameter { name: node.name()?, value_type, default: node.optional_expression()? })
}

fn value_type(node: &Node) -> ValueType {
    if node.has(Rule::names) {
        ValueType::Words { several: node.has(Rule::some_), words: node.names() }
    } else if node.has(Rule::yes_no) {
        ValueType::Plain(Name { text: "yes/no".to_owned(), span: node.span() })
    } else {
        ValueType::Plain(node.as_name())
    }
}
