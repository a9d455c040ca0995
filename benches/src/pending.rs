//! Stands in for the report's drawing until that is there.
#![allow(missing_docs)]
use throng_reports::results;
#[derive(Debug)] pub struct Report{pub page:std::path::PathBuf,pub findings:Vec<String>,pub warnings:Vec<String>}
pub fn write_report(_:&results::Results,p:&std::path::Path)->Result<Report,results::ResultsError>{Ok(Report{page:p.join("results.jsonl"),findings:vec![],warnings:vec![]})}
pub struct Comparison{pub warnings:Vec<String>}
impl Comparison{pub fn regressed(&self)->bool{false}}
impl std::fmt::Display for Comparison{fn fmt(&self,_:&mut std::fmt::Formatter)->std::fmt::Result{Ok(())}}
pub fn compare(_:&results::Results,_:&results::Results,_:f64)->Result<Comparison,results::ResultsError>{unimplemented!()}
pub trait Merge:Sized{fn merge(_:Vec<Self>)->Self{unimplemented!()} fn gaps(&self)->Vec<String>{vec![]}}
impl Merge for results::Results{}
