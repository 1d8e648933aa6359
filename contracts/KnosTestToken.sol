// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC3009} from "@openzeppelin/contracts/token/ERC20/extensions/draft-ERC3009.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";

/// @title A worthless stand-in for USDC, on the embedded chain and development nodes
/// @notice Every address starts with 100 tokens, so a buyer needs no faucet and sends no transaction.
/// @dev It has the decimals and the EIP-712 name and version of USDC on Base Sepolia. A starting balance is
/// minted at the address's first transfer, and counts towards `totalSupply` only from then.
contract KnosTestToken is ERC3009 {
    uint256 public constant STARTING_BALANCE = 100e6;

    mapping(address account => bool) private _funded;

    // solhint-disable-next-line no-empty-blocks
    constructor() ERC20("USDC", "tUSDC") EIP712("USDC", "2") {}

    /// @inheritdoc ERC20
    function balanceOf(address account) public view override returns (uint256) {
        return _funded[account] ? super.balanceOf(account) : STARTING_BALANCE;
    }

    /// @inheritdoc ERC20
    function decimals() public pure override returns (uint8) {
        return 6;
    }

    function _update(address from, address to, uint256 value) internal override {
        _fund(from);
        _fund(to);
        super._update(from, to, value);
    }

    function _fund(address account) private {
        if (_funded[account]) return;
        _funded[account] = true;
        super._update(address(0), account, STARTING_BALANCE);
    }
}
