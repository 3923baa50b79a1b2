//! `muniverse mcp`: the Model Context Protocol on standard input and output.

mod args;
mod devices;
mod games;
mod key_names;
mod reply;
mod session;
mod step;
mod suite_session;
mod tools;

use std::sync::Arc;

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

pub(crate) use self::args::Args;
pub use self::tools::Tools;
use crate::support::shutdown::until_stopped;

struct Server {
    instructions: String,
    definitions: Vec<Tool>,
    /// This lock is fair, so calls that are sent together are played in order.
    tools: Arc<Mutex<Tools>>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let tools = Tools::of(args)?;
    let (instructions, definitions) = (tools.instructions().to_owned(), tools.definitions.clone());
    let server = Server { instructions, definitions, tools: Mutex::new(tools).into() };
    until_stopped(async { Ok(server.serve(rmcp::transport::stdio()).await?.waiting().await.map(drop)?) })
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("muniverse", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.definitions.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tools::position(&self.definitions, &request.name)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let mut tools = Arc::clone(&self.tools).lock_owned().await;
        // A call that its client has given up, or that outlives the server, must not play on.
        let cancelled = context.ct.child_token();
        let _on_shutdown = cancelled.clone().drop_guard();
        let call =
            move || tools.answer(&request.name, request.arguments.unwrap_or_default(), &|| cancelled.is_cancelled());
        let result = tokio::task::spawn_blocking(call).await;
        Ok(CallToolResponse::Complete(result.map_err(|error| ErrorData::internal_error(error.to_string(), None))?))
    }
}
